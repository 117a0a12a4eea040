// The list of elementwise functions. by_name.hpp is generated from it.
//
//   X(object, functor, tiers, alpha, beta, aliases)
//
// `tiers` is ACCURATE_ONLY, or HAS_FAST_TIER if actfn::fast has the functor too. `alpha` and `beta` are the rules for
// the two fields of actfn::Options; those that are not absent are the functor's constructor arguments. A parameter is
// required if the frameworks have different defaults. `aliases` are the names in PyTorch, ONNX, Keras and Hugging Face
// that differ from the object's in more than letter case, '_' and '-'.
#pragma once

// clang-format off
#define ACTFN_FOR_EACH_FUNCTION(X)                                                                                    \
  X(step,         Step,        ACCURATE_ONLY, optional(0),  absent(),      "binary_step heaviside")                   \
  X(sigmoid,      Sigmoid,     HAS_FAST_TIER, absent(),     absent(),      "logistic expit")                          \
  X(tanh,         Tanh,        HAS_FAST_TIER, absent(),     absent(),      "")                                        \
  X(relu,         Relu,        ACCURATE_ONLY, absent(),     absent(),      "")                                        \
  X(leaky_relu,   LeakyRelu,   ACCURATE_ONLY, required(),   absent(),      "")                                        \
  X(linear,       Linear,      ACCURATE_ONLY, absent(),     absent(),      "identity")                                \
  X(elu,          Elu,         ACCURATE_ONLY, optional(1),  absent(),      "")                                        \
  X(selu,         Selu,        ACCURATE_ONLY, optional(1.6732632423543772848), optional(1.0507009873554804934), "")  \
  X(silu,         Silu,        HAS_FAST_TIER, absent(),     optional(1),   "swish")                                   \
  X(gelu,         Gelu,        HAS_FAST_TIER, absent(),     absent(),      "gelu_python")                             \
  X(gelu_tanh,    GeluTanh,    HAS_FAST_TIER, absent(),     absent(),                                                 \
    "gelu_new gelu_fast gelu_accurate gelu_pytorch_tanh gelu_python_tanh fast_gelu")                                  \
  X(mish,         Mish,        HAS_FAST_TIER, absent(),     absent(),      "")                                        \
  X(softplus,     Softplus,    HAS_FAST_TIER, absent(),     optional(1),   "")                                        \
  X(log_sigmoid,  LogSigmoid,  ACCURATE_ONLY, absent(),     absent(),      "")                                        \
  X(softsign,     Softsign,    ACCURATE_ONLY, absent(),     absent(),      "")                                        \
  X(hard_sigmoid, HardSigmoid, ACCURATE_ONLY, required(),   optional(0.5), "")                                        \
  X(hard_swish,   HardSwish,   ACCURATE_ONLY, absent(),     absent(),      "hard_silu")                               \
  X(hard_tanh,    HardTanh,    ACCURATE_ONLY, optional(-1), optional(1),   "")                                        \
  X(relu6,        Relu6,       ACCURATE_ONLY, absent(),     absent(),      "")                                        \
  X(squared_relu, SquaredRelu, ACCURATE_ONLY, absent(),     absent(),      "relu2 relu_squared")                      \
  X(celu,         Celu,        ACCURATE_ONLY, optional(1),  absent(),      "")                                        \
  X(threshold,    Threshold,   ACCURATE_ONLY, required(),   required(),    "")                                        \
  X(soft_shrink,  SoftShrink,  ACCURATE_ONLY, optional(.5), absent(),      "")                                        \
  X(hard_shrink,  HardShrink,  ACCURATE_ONLY, optional(.5), absent(),      "")                                        \
  X(tanh_shrink,  TanhShrink,  ACCURATE_ONLY, absent(),     absent(),      "")                                        \
  X(exponential,  Exponential, ACCURATE_ONLY, absent(),     absent(),      "exp")                                     \
  X(soft_cap,     SoftCap,     ACCURATE_ONLY, required(),   absent(),      "")

// The functions on rows that by_name accepts.
#define ACTFN_FOR_EACH_ROW_FUNCTION(X)                                                                                \
  X(softmax,      Softmax,     HAS_FAST_TIER, optional(1),  absent(),      "")                                        \
  X(log_softmax,  LogSoftmax,  ACCURATE_ONLY, optional(1),  absent(),      "")
// clang-format on

// The one list of elementwise functions. Every test, and the sweep, runs over it.
//
//   FUNCTION(predefined object, functor built from the parameters a and b, exact value, exact derivative, traits...)
//   FAST(predefined object, functor)        the function is in actfn::fast too
//   FORMULA(...)                       as FUNCTION, for a user's formula from operators/formulas.hpp
//
// The exact forms are expressions in x, a and b, all of type Real. Call only what reference/exact_maths.hpp and
// reference/real.hpp declare: any other name, such as sin, finds the C library's function of doubles. The traits are the
// fields of Traits in reference/definitions.hpp. The first set of parameters is the predefined object's.

// clang-format off
FUNCTION(step, Step<>(a), x >= a ? 1 : 0, 0,
         .parameters = {{0}, {0.1}, {-2.5}}, .exact = true)
FUNCTION(sigmoid, Sigmoid<>(), logistic(x), logistic(x) * logistic(-x),
         .range = {0, 1})
FUNCTION(tanh, Tanh<>(), hyperbolic_tangent(x), 4 * logistic(2 * x) * logistic(-2 * x),
         .range = {-1, 1})
FUNCTION(relu, Relu<>(), x > 0 ? x : 0, x > 0 ? 1 : 0,
         .exact = true)
FUNCTION(leaky_relu, LeakyRelu<>(a), x > 0 ? x : a * x, x > 0 ? 1 : a,
         .parameters = {{0.01}, {0.2}, {0}, {1}, {3.7}, {-2}, {1e-30}}, .output_keeps_sign = a >= 0)
FUNCTION(linear, Linear<>(), x, 1,
         .exact = true)
FUNCTION(elu, Elu<>(a), x > 0 ? x : a * expm1(x), x > 0 ? 1 : a * exp(x),
         .parameters = {{1}, {0.1}, {3.7}, {0}, {-1.5}}, .range = {a >= 0 ? -a : 0, infinity}, .output_keeps_sign = a >= 0)
FUNCTION(selu, Selu<>(a, b), x > 0 ? b * x : a * b * expm1(x), x > 0 ? b : a * b * exp(x),
         .parameters = {{1.6732632423543772848, 1.0507009873554804934}, {2, 3}, {0.1, 0.7}}, .range = {-a * b, infinity})
FUNCTION(silu, Silu<>(a), x * logistic(a * x), logistic(a * x) * (1 + a * x * logistic(-a * x)),
         .parameters = {{1}, {1.702}, {0.1}, {25}, {1e-30}}, .crossing_scale = a, .rounds_argument = a != 1)
FUNCTION(gelu, Gelu<>(), x * normal_cdf(x), normal_cdf(x) + x * normal_pdf(x),
         .value_ulps = 8, .crossing_scale = 1)
FUNCTION(gelu_tanh, GeluTanh<>(), x * logistic(gelu_cubic(x)), logistic(gelu_cubic(x)) * (1 + x * gelu_cubic_derivative(x) * logistic(-gelu_cubic(x))),
         .crossing_scale = 1, .rounds_argument = true)
FUNCTION(mish, Mish<>(), x * hyperbolic_tangent(log1p_exp(x)), hyperbolic_tangent(log1p_exp(x)) + 4 * x * logistic(x) * logistic(2 * log1p_exp(x)) * logistic(-2 * log1p_exp(x)),
         .value_ulps = 8, .crossing_scale = 1)
FUNCTION(softplus, Softplus<>(a), log1p_exp(a * x) / a, logistic(a * x),
         .parameters = {{1}, {0.3}, {10}, {1e-15}}, .rounds_argument = a != 1)
FUNCTION(log_sigmoid, LogSigmoid<>(), -log1p_exp(-x), logistic(-x), )
FUNCTION(softsign, Softsign<>(), x / (1 + abs(x)), 1 / (1 + abs(x)) / (1 + abs(x)),
         .range = {-1, 1})
FUNCTION(hard_sigmoid, HardSigmoid<>(a, b), clamp(ramp(x, a, b), 0, 1), ramp(x, a, b) > 0 && ramp(x, a, b) < 1 ? a : 0,
         .parameters = {{1.0 / 6, 0.5}, {0.2, 0.5}, {0.25, 0}, {2, -3.5}, {0.375, 4}, {-0.785, 0.5}, {-0.25, 0}}, .range = {0, 1}, .value_unit = 0.5)
FUNCTION(hard_swish, HardSwish<>(), x * clamp(x + 3, 0, 6) / 6, x <= -3 ? 0 : x < 3 ? (2 * x + 3) / 6 : 1, )
FUNCTION(hard_tanh, HardTanh<>(a, b), clamp(x, a, b), x > a && x < b ? 1 : 0,
         .parameters = {{-1, 1}, {0.1, 2.5}, {-6, -0.3}}, .exact = true)
FUNCTION(relu6, Relu6<>(), clamp(x, 0, 6), x > 0 && x < 6 ? 1 : 0,
         .exact = true)
FUNCTION(squared_relu, SquaredRelu<>(), x > 0 ? x * x : 0, x > 0 ? 2 * x : 0, )
FUNCTION(celu, Celu<>(a), x > 0 ? x : a * expm1(x / a), x > 0 ? 1 : exp(x / a),
         .parameters = {{1}, {41}, {0.3}, {7}, {1e15}}, .range = {-a, infinity}, .rounds_argument = a != 1, .output_slope = a < 1 ? 2 / a : 2)
FUNCTION(threshold, Threshold<>(a, b), x > a ? x : b, x > a ? 1 : 0,
         .parameters = {{1, 0}, {0.1, -20}, {-2.5, 3}}, .exact = true, .output_keeps_sign = b <= a)
FUNCTION(soft_shrink, SoftShrink<>(a), x > a ? x - a : x < -a ? x + a : 0, abs(x) > a ? 1 : 0,
         .parameters = {{0.5}, {0}, {2.3}})
FUNCTION(hard_shrink, HardShrink<>(a), abs(x) > a ? x : 0, abs(x) > a ? 1 : 0,
         .parameters = {{0.5}, {0}, {2.3}}, .exact = true)
FUNCTION(tanh_shrink, TanhShrink<>(), x_minus_tanh(x), hyperbolic_tangent(x) * hyperbolic_tangent(x), )
FUNCTION(exponential, Exponential<>(), exp(min(x, 1000.0)), exp(min(x, 1000.0)), )
FUNCTION(soft_cap, SoftCap<>(a), a * hyperbolic_tangent(x / a), 4 * logistic(2 * x / a) * logistic(-2 * x / a),
         .parameters = {{50}, {1}, {0.3}, {1e15}}, .range = {-a, a}, .rounds_argument = true, .output_slope = a < 1 ? 4 / a : 2)

FAST(sigmoid, Sigmoid<>())
FAST(tanh, Tanh<>())
FAST(silu, Silu<>(a))
FAST(gelu, Gelu<>())
FAST(gelu_tanh, GeluTanh<>())
FAST(softplus, Softplus<>(a))
FAST(mish, Mish<>())

FORMULA(lisht, Activation<Lisht>(), x * hyperbolic_tangent(x), hyperbolic_tangent(x) + 4 * x * logistic(2 * x) * logistic(-2 * x),
        .value_ulps = 8)
FORMULA(expm1_and_log1p, Activation<Expm1AndLog1p>(), expm1(x), log1p(max(x, -0.96875)), )
FORMULA(piecewise_formula, Activation<PiecewiseFormula>(PiecewiseFormula{a}), x < -1 ? exp(x) : x > 1 ? log1p(x) : a * clamp(x, -0.5, 0.5), abs(x) > 1 ? 1 / abs(x) : a,
        .parameters = {{2}, {0.75}})
// clang-format on

#undef FUNCTION
#undef FAST
#undef FORMULA

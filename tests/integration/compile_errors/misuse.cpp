// Each case must fail to compile with its own message; with no case defined the file compiles.
#include <actfn/actfn.hpp>
#include <algorithm>
#include <cmath>
#include <deque>
#include <vector>

#ifdef EIGEN_ROW
#include <Eigen/Core>
#endif

// Has data() and size(), but its elements are two apart.
struct StridedView {
  float* data() const;
  std::size_t size() const;
};

void misuse([[maybe_unused]] std::vector<float>& floats, [[maybe_unused]] std::vector<double>& doubles) {
  [[maybe_unused]] const std::vector<float>& constants = floats;
#if defined(MIXED_TYPES)
  actfn::sigmoid(floats, doubles);
#elif defined(MIXED_GRADIENT)
  actfn::tanh.backward(floats, doubles, floats);
#elif defined(MIXED_SOFTMAX)
  actfn::softmax(doubles, floats);
#elif defined(MIXED_GATE)
  actfn::swiglu(floats, doubles, floats);
#elif defined(FUNCTOR_TYPE)
  actfn::Sigmoid<double>()(floats, doubles);
#elif defined(CONST_OUTPUT)
  actfn::sigmoid(floats, constants);
#elif defined(CONST_SOFTMAX)
  actfn::softmax(floats, actfn::Rows{constants, 1, 1});
#elif defined(DEQUE)
  actfn::sigmoid(std::deque<float>(), floats);
#elif defined(STRIDED_VIEW)
  actfn::sigmoid(floats, StridedView());
#elif defined(RAW_POINTER)
  actfn::sigmoid(floats.data(), floats);
#elif defined(NO_OUTPUT)
  actfn::relu(floats);
#elif defined(LONG_DOUBLE)
  actfn::sigmoid(1.0L);
#elif defined(FORMULA_MIN)
  actfn::transform(floats, floats, floats, [](auto a, auto b) { return std::min(a, b); });
#elif defined(FORMULA_CONDITIONAL)
  actfn::transform(floats, floats, [](auto a) { return a > 0 ? a : a * 2; });
#elif defined(FORMULA_CMATH)
  actfn::transform(floats, floats, [](auto a) { return a * std::exp(a); });
#elif defined(LAMBDA_PARAMETERS)
  actfn::transform(floats, floats, [](float a) { return a; });
#elif defined(WINDOW_WITHOUT_CAUSAL)
  actfn::attention_softmax(floats, floats, actfn::SlidingWindow{4});
#elif defined(EIGEN_ROW)
  actfn::sigmoid(Eigen::MatrixXf(3, 3).row(0), floats);
#endif
}

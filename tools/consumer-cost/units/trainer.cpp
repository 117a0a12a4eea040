// The nine calls of a small trainer.
#include <actfn/actfn.hpp>
using Input = std::span<const float>;
using Output = std::span<float>;
void forward(Input x, Output y, const actfn::Axis& axis) {
  actfn::relu(x, y);
  actfn::tanh(x, y);
  actfn::gelu(x, y);
  actfn::softmax(x, y, axis);
}
void backward(Input x, Input dy, Output dx, const actfn::Axis& axis) {
  actfn::relu.backward(x, dy, dx);
  actfn::tanh.backward(x, dy, dx);
  actfn::gelu.backward(x, dy, dx);
  actfn::softmax.backward(x, dy, dx, axis);
}
double loss(Input x, std::span<const int> t, Output g) { return actfn::cross_entropy(x, t, g); }

// One softmax along any axis.
#include <actfn/actfn.hpp>
void run(std::span<const float> x, std::span<float> y, const actfn::Axis& axis) { actfn::softmax(x, y, axis); }

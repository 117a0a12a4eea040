// One elementwise call.
#include <actfn/actfn.hpp>

void run(std::span<const float> x, std::span<float> y) { actfn::sigmoid(x, y); }

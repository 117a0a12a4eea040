#include <actfn/actfn.hpp>

void sigmoid(const float* x, float* y, std::size_t count) { actfn::sigmoid(std::span(x, count), std::span(y, count)); }

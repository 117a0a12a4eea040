// A forward and a backward call of an activation that is named at run time.
#include <actfn/by_name.hpp>
void run(const char* name, std::span<const float> x, std::span<float> y, std::span<float> dx) {
  const auto f = actfn::by_name(name);
  f(x, y);
  f.backward(x, y, dx);
}

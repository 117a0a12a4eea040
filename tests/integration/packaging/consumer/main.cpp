#include <actfn/actfn.hpp>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

int main() {
  std::vector<float> x(100, 1.0F);
  actfn::sigmoid(x, x);
  std::printf("isa: %s\n", std::string(actfn::isa()).c_str());
  return std::abs(x.back() - 0.73105858F) < 1e-6F ? 0 : 1;
}

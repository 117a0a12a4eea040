// The tests in this directory call the library as a user does, with no type erasure between.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "support/check.hpp"
#include "support/error_message.hpp"

namespace test {

using Floats = std::vector<float>;

inline constexpr float float_infinity = std::numeric_limits<float>::infinity();

inline Floats make_ordinary_floats(std::size_t count, Random::result_type seed = 1) {
  Random random(seed);
  const Values values = make_ordinary_values(get_format(Type::float32), count, random);
  return Floats(values.begin(), values.end());
}

// Calls f(x, y, extra_arguments...) with y of the size of x, and returns y.
Floats compute_output(const auto& f, const Floats& x, const auto&... extra_arguments) {
  Floats y(x.size());
  f(x, y, extra_arguments...);
  return y;
}

inline bool are_close(const Floats& a, const Floats& b) {
  return std::ranges::equal(a, b, [](float p, float q) { return std::abs(p - q) <= 2e-6f * std::abs(q); });
}

inline void for_each_backend(const std::function<void()>& check) {
  for (const std::string& isa : get_backends()) {
    INFO("on " << isa);
    library::limit_isa(isa.c_str());
    check();
  }
}

}  // namespace test

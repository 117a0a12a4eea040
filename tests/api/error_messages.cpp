// An error names the call, the parameter and the value.
#include <actfn/actfn.hpp>

#include "api/common.hpp"

namespace test {
namespace {

std::string get_message(const std::function<void()>& call) { return get_error_message(call).value_or("no error"); }

TEST_CASE("An error names the call, the parameter and the value", "[errors]") {
  Floats x(8);
  Floats y(7);
  CHECK(get_message([&] { actfn::relu(x, y); }) == "actfn: relu: size mismatch: x.size() is 8, but y.size() is 7");
  CHECK(get_message([&] { actfn::relu.backward(x, y, x); }) ==
        "actfn: relu.backward: size mismatch: x.size() is 8, but dy.size() is 7");
  CHECK(get_message([&] { actfn::relu(std::span(x).first(7), std::span(x).last(7)); }) ==
        "actfn: relu: x overlaps y: a row of y starts 4 bytes into a 28-byte row of x");
  CHECK(get_message([&] { actfn::logsumexp(x, y, actfn::Axis{{4, 2}}); }) ==
        "actfn: logsumexp: output.size() is 7, expected row_count = 4");
  CHECK(get_message([&] { actfn::transform(x, y, [](auto v) { return v; }); }) ==
        "actfn: transform: size mismatch: argument01.size() is 8, but argument02.size() is 7");
  CHECK(get_message([] { actfn::Softmax{-1}; }) == "actfn: softmax: temperature is -1, expected a positive double");
  CHECK(get_message([] { actfn::HardTanh{2, 1}; }) == "actfn: hard_tanh: min is 2, expected <= max = 1");
  CHECK(get_message([] { actfn::Threshold{0, 1e39}(1.0F); }) ==
        "actfn: threshold: value is 1e+39, expected a finite float");
  CHECK(get_message([] { actfn::HardSigmoid{1e-50}(1.0F); }) ==
        "actfn: hard_sigmoid: alpha is 1e-50, expected a finite, non-zero float");
  CHECK(get_message([&] { actfn::Rows{x, 2, -4}; }) == "actfn: Rows: columns is -4, expected >= 0");
}

}  // namespace
}  // namespace test

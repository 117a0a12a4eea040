// Contract 5: safe on a real-time thread.
#include <cerrno>

#include "support/allocations.hpp"
#include "support/check.hpp"

namespace test {
namespace {

// Gives the check a prepared call of every operator: short rows, longer ones and an outer axis, all with special
// values.
void check_calls(const std::function<Failure(OperatorTester&)>& check) {
  Random random(1);
  for (const OperatorInfo& op : get_all_operators()) {
    std::vector<TestInput> test_inputs{
        make_input_with_special_values(op, make_row_shape(op, scale_sample_count(30), 7), random)};
    if (op.layout != Layout::one_row)
      test_inputs.push_back(make_input_with_special_values(op, {2, scale_sample_count(900)}, random));
    if (op.layout == Layout::any_axis) test_inputs.push_back(make_input_with_special_values(op, {2, 5, 21, 3}, random));
    for (const TestInput& test_input : test_inputs) {
      check_on_all_backends(op, [&] {
        OperatorTester tester(op, test_input);
        return check(tester);
      });
    }
  }
}

TEST_CASE("operator new increments the allocation count", "[real-time]") {
  const std::size_t before = get_allocation_count();
  void* volatile memory = operator new(8);
  const std::size_t after = get_allocation_count();
  operator delete(memory);
  CHECK(after == before + 1);
}

TEST_CASE("No call allocates", "[real-time]") {
  check_calls([](OperatorTester& tester) {
    const std::size_t before = get_allocation_count();
    tester.run();
    return get_allocation_count() == before ? "" : "allocated";
  });
}

TEST_CASE("No call sets errno or changes the floating-point mode", "[real-time]") {
  check_calls([](OperatorTester& tester) {
    const auto mode = get_floating_point_mode();
    errno = 0;
    tester.run();
    return errno != 0 ? "set errno" : get_floating_point_mode() != mode ? "changed the mode" : "";
  });
}

TEST_CASE("No scalar call allocates or sets errno", "[real-time]") {
  Random random(2);
  for (const OperatorInfo& op : get_all_operators()) {
    if (op.scalar == nullptr) continue;
    const OperatorTester tester(op, make_ordinary_input(op, {1, 1}, random));
    const Values inputs = make_special_values(get_format(op.type));
    const std::size_t before = get_allocation_count();
    errno = 0;
    for (const double x : inputs) op.scalar(tester.arguments, x);
    const bool is_clean = errno == 0 && get_allocation_count() == before;
    INFO(describe(op));
    CHECK(is_clean);
  }
}

}  // namespace
}  // namespace test

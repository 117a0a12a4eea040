// Contract 4: a call accesses only its spans. An out-of-bounds read terminates the program at a guard page.
#include "support/check.hpp"

namespace test {
namespace {

bool check_memory_bounds(const OperatorInfo& op, const TestInput& test_input, MemoryLayout memory_layout = {}) {
  return check_on_all_backends(op, [&]() -> Failure {
    for (const auto guard_page : {MemoryLayout::GuardPage::before, MemoryLayout::GuardPage::after}) {
      memory_layout.guard_page = guard_page;
      OperatorTester tester(op, test_input, memory_layout);
      tester.run();
      if (tester.has_out_of_bounds_write()) return describe(test_input) + ": wrote outside its outputs";
    }
    return {};
  });
}

TEST_CASE("A span of any length is accessed only within its bounds", "[memory]") {
  Random random(1);
  for (const OperatorInfo& op : get_all_operators()) {
    const std::size_t min_length = op.layout == Layout::rows || op.family == Family::fused ? 1 : 0;
    for (const std::size_t length : make_sizes_between(min_length, op.layout == Layout::one_row ? 35 : 150)) {
      if (!check_memory_bounds(op, make_ordinary_input(op, {1, length}, random))) break;
    }
  }
}

TEST_CASE("A span long enough to be aligned first is accessed only within its bounds", "[memory]") {
  Random random(6);
  for (const OperatorInfo& op : select_operators([](auto& s) { return s.layout != Layout::one_row; })) {
    for (const std::size_t length : make_sizes_between(1025, 1040)) {
      if (!check_memory_bounds(op, make_ordinary_input(op, {1, length}, random))) break;
    }
  }
}

TEST_CASE("A batch of no rows does nothing", "[memory]") {
  Random random(2);
  for (const OperatorInfo& op : select_operators([](auto& s) { return s.layout != Layout::one_row; })) {
    check_memory_bounds(op, make_ordinary_input(op, {0, 5}, random));
    check_memory_bounds(op, make_ordinary_input(op, {0, 5}, random), {.as_rows = true, .padding = 1});
  }
}

TEST_CASE("A batch of rows is accessed only within its bounds", "[memory]") {
  Random random(3);
  for (const OperatorInfo& op :
       select_operators([](auto& s) { return s.layout != Layout::flat && s.layout != Layout::one_row; })) {
    for (const std::size_t length : make_sizes_between(1, 70)) {
      const Shape shape{1 + static_cast<std::size_t>(random() % (length <= 50 ? 90 : 9)), length};
      if (!check_memory_bounds(op, make_input_with_special_values(op, shape, random))) break;
    }
  }
}

TEST_CASE("An outer axis is accessed only within its bounds", "[memory]") {
  Random random(4);
  for (const OperatorInfo& op : select_operators([](auto& s) { return s.layout == Layout::any_axis; })) {
    for (const std::size_t inner : make_sizes_between(0, 70)) {
      if (!check_memory_bounds(op, make_input_with_special_values(op, {2, 3, inner, 3}, random))) break;
    }
  }
}

TEST_CASE("The padding between strided rows is not modified", "[memory]") {
  Random random(5);
  for (const OperatorInfo& op : select_operators([](auto& s) { return s.layout != Layout::one_row; })) {
    for (const Shape& shape :
         {Shape{scale_sample_count(35), 1}, Shape{scale_sample_count(35), 3}, Shape{2, 17}, Shape{2, 70}}) {
      check_memory_bounds(op, make_input_with_special_values(op, shape, random), {.as_rows = true, .padding = 1});
    }
  }
}

}  // namespace
}  // namespace test

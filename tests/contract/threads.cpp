// Threaded calls, on an executor that the test owns.
#include <algorithm>

#include "support/check.hpp"
#include "support/executor.hpp"

namespace test {
namespace {

bool is_threaded(const OperatorInfo& op) { return op.route == Route::threads; }

const OperatorInfo& find_serial_operator(const OperatorInfo& threaded) {
  return *std::ranges::find_if(get_all_operators(), [&](const OperatorInfo& op) {
    return is_named(op, threaded.function) && op.route == Route::direct && op.type == threaded.type &&
           op.kind == threaded.kind && op.operand_count == threaded.operand_count;
  });
}

TEST_CASE("Threads give the bits of one thread", "[threads]") {
  Random random(1);
  for (const OperatorInfo& op : select_operators(is_threaded)) {
    std::vector<std::pair<Shape, MemoryLayout>> cases{
        {{scale_sample_count(400) + 301, 1001}, {.as_rows = true, .padding = 1}}};
    if (get_sample_divisor() == 1) cases.insert(cases.end(), {{{40'001, 10}, {}}, {{1, 400'007}, {}}});
    if (op.layout == Layout::any_axis) cases.push_back({{3, 101, 1001, 3}, {}});
    executor_call_count = 0;
    for (const auto& [shape, memory_layout] : cases) {
      requested_thread_count = 2 + static_cast<std::size_t>(random() % 6);
      const TestInput test_input = make_ordinary_input(op, shape, random);
      check_on_all_backends(op, [&, layout = memory_layout] {
        return add_context(
            find_difference(run(op, test_input, layout), run(find_serial_operator(op), test_input, layout)),
            describe(test_input));
      });
    }
    INFO(describe(op));
    CHECK(executor_call_count > 0);
  }
}

TEST_CASE("Small inputs stay on the calling thread", "[threads]") {
  Random random(2);
  for (const OperatorInfo& op : select_operators(is_threaded)) {
    executor_call_count = 0;
    run(op, make_ordinary_input(op, {8, 100}, random));
    INFO(describe(op));
    CHECK(executor_call_count == 0);
  }
}

}  // namespace
}  // namespace test

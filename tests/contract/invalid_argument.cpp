// Contract 6: an invalid argument throws, with its name and value, before anything is written.
#include "support/check.hpp"
#include "support/error_message.hpp"

namespace test {
namespace {

constexpr std::size_t valid_row_count = 3;
constexpr std::size_t valid_length = 7;

// Invalidates a valid call, and expects an error message that contains `expected_substring`. The checks precede back
// end selection, so one back end is enough.
void check_throws(const OperatorInfo& op, const std::function<void(Arguments&)>& invalidate,
                  const std::string& expected_substring, const MemoryLayout& memory_layout = {}) {
  Random random(1);
  OperatorTester tester(op, make_ordinary_input(op, make_row_shape(op, valid_row_count, valid_length), random),
                        memory_layout);
  invalidate(tester.arguments);
  const std::optional<std::string> message = get_error_message([&] { tester.run(); });
  INFO(describe(op) << " reports: " << message.value_or("no error") << "; expected: " << expected_substring);
  CHECK((message && message->contains(expected_substring)));
  CHECK_FALSE(tester.has_any_write());
}

void check_invalid_parameters(const OperatorInfo& op, const Parameters& parameters) {
  INFO("parameters from " << parameters.front() << " to " << parameters.back());
  check_throws(
      op,
      [&](Arguments& arguments) {
        arguments.use_predefined_object = false;
        std::copy(parameters.begin(), parameters.end(), arguments.parameters);
      },
      ", expected");
}

bool takes_axis(const OperatorInfo& op) { return op.layout == Layout::any_axis || op.layout == Layout::last_axis; }

TEST_CASE("An operand of the wrong size is an error", "[errors]") {
  if (!can_observe_errors()) SKIP("this platform cannot recover from abort");
  for (const OperatorInfo& op : get_all_operators()) {
    for (std::size_t i = 0; i < op.operand_count; ++i) {
      Random random(1);
      const std::size_t size =
          make_ordinary_input(op, make_row_shape(op, valid_row_count, valid_length), random).data[i].size() - 1;
      check_throws(op, [&](Arguments& arguments) { arguments.operands[i].columns = size; }, std::to_string(size));
    }
  }
}

TEST_CASE("An output that overlaps another operand in part is an error", "[errors]") {
  if (!can_observe_errors()) SKIP("this platform cannot recover from abort");
  for (const OperatorInfo& op : get_all_operators()) {
    for (std::size_t output = 0; output < op.operand_count; ++output) {
      for (std::size_t other = 0; other < output && op.roles[output].access != Access::read; ++other) {
        if (op.roles[other].extent == Extent::targets) continue;
        const auto element = static_cast<std::ptrdiff_t>(get_format(op.type).bytes);
        for (const std::ptrdiff_t shift : {-element, element}) {
          INFO("operand " << output << " on " << other << ", shifted " << shift << " bytes");
          check_throws(
              op,
              [&](Arguments& arguments) {
                arguments.operands[output].data = static_cast<std::byte*>(arguments.operands[other].data) + shift;
              },
              "overlap");
        }
      }
    }
  }
}

TEST_CASE("Rows that overlap each other, or differ in shape, are an error", "[errors]") {
  if (!can_observe_errors()) SKIP("this platform cannot recover from abort");
  for (const OperatorInfo& op : select_operators([](auto& s) { return s.layout != Layout::one_row; })) {
    const std::size_t last = op.operand_count - 1;
    if (op.roles[last].extent != Extent::full) continue;
    check_throws(op, [&](Arguments& arguments) { arguments.operands[last].stride = valid_length - 1; }, "stride",
                 {.as_rows = true});
    check_throws(op, [&](Arguments& arguments) { arguments.operands[last].rows = valid_row_count - 1; }, "size()",
                 {.as_rows = true});
    check_throws(op, [&](Arguments& arguments) { arguments.operands[last].stride = SIZE_MAX / 2; }, "overflows",
                 {.as_rows = true});
  }
}

TEST_CASE("A shape that does not fit, is negative or overflows is an error", "[errors]") {
  if (!can_observe_errors()) SKIP("this platform cannot recover from abort");
  for (const OperatorInfo& op : select_operators(takes_axis)) {
    check_throws(op, [](Arguments& arguments) { arguments.extents[0] = 4; }, "28");
    check_throws(op, [](Arguments& arguments) { arguments.extents[0] = -3, arguments.extents[1] = -7; }, "-3");
    // This product wraps around to the true size.
    check_throws(
        op,
        [](Arguments& arguments) {
          constexpr std::ptrdiff_t quarter_of_the_range = PTRDIFF_MAX / 2 + 1;
          arguments.rank = 3;
          arguments.axis = 2;
          arguments.extents[0] = quarter_of_the_range + 1;
          arguments.extents[1] = quarter_of_the_range + 3;
          arguments.extents[2] = 7;
        },
        "overflows");
  }
}

TEST_CASE("An axis outside the shape is an error", "[errors]") {
  if (!can_observe_errors()) SKIP("this platform cannot recover from abort");
  for (const OperatorInfo& op : select_operators(takes_axis)) {
    for (const int axis : {2, -3}) {
      check_throws(op, [&](Arguments& arguments) { arguments.axis = axis; }, std::to_string(axis));
    }
    if (op.layout == Layout::last_axis && op.kind != Kind::backward_from_output) {
      check_throws(op, [](Arguments& arguments) { arguments.axis = 0; }, "axis");
    }
  }
}

TEST_CASE("A parameter that is not finite in the computed type is an error", "[errors]") {
  if (!can_observe_errors()) SKIP("this platform cannot recover from abort");
  for (const OperatorInfo& op : get_all_operators()) {
    const Parameters default_parameters = get_default_parameters(op);
    for (std::size_t i = 0; i < default_parameters.size() && op.route != Route::formula; ++i) {
      for (const double invalid_value :
           {not_a_number, infinity, -infinity, i == 0 && !has_temperature(op) ? -1e300 : 1e300}) {
        if (std::isfinite(invalid_value) && op.type == Type::float64) continue;
        if (is_named(op, "hard_tanh") && invalid_value == (i == 0 ? -infinity : infinity)) continue;  // an open bound
        Parameters parameters = default_parameters;
        parameters[i] = invalid_value;
        check_invalid_parameters(op, parameters);
      }
    }
  }
}

TEST_CASE("A parameter outside its range is an error", "[errors]") {
  if (!can_observe_errors()) SKIP("this platform cannot recover from abort");
  for (const OperatorInfo& op : get_all_operators()) {
    if (has_temperature(op)) {
      check_invalid_parameters(op, {0});
      check_invalid_parameters(op, {-1});
      if (op.type != Type::float64) check_invalid_parameters(op, {1e-60});
    }
    if (is_named(op, "hard_tanh")) check_invalid_parameters(op, {1, -1});
    if (is_named(op, "hard_sigmoid")) {
      check_invalid_parameters(op, {0, 0.5});
      check_invalid_parameters(op, {0.2, 4.5});
    }
  }
}

TEST_CASE("backward_from_output is an error where the output has lost the sign", "[errors]") {
  if (!can_observe_errors()) SKIP("this platform cannot recover from abort");
  for (const OperatorInfo& op :
       select_operators([](auto& s) { return is_built_in(s) && s.kind == Kind::backward_from_output; })) {
    for (const Parameters& parameters : find_definition(op.function)->get_parameter_sets()) {
      const Reference reference(op.function, parameters, Precision(op));
      if (!reference.traits().output_keeps_sign) check_invalid_parameters(op, parameters);
    }
  }
}

}  // namespace
}  // namespace test

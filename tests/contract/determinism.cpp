// Contract 3: same input, same bits.
#include <algorithm>

#include "support/check.hpp"

namespace test {
namespace {

// Elements, or rows, [first, first + count) of each operand that has them.
std::vector<Values> slice_operands(std::vector<Values> operands, std::size_t item_count, std::size_t first,
                                   std::size_t count) {
  for (Values& values : operands) {
    const auto values_per_item = static_cast<std::ptrdiff_t>(values.size() / item_count);
    const auto start = values.begin() + values_per_item * static_cast<std::ptrdiff_t>(first);
    values = Values(start, start + values_per_item * static_cast<std::ptrdiff_t>(count));
  }
  return operands;
}

// Compares a slice of the input, computed alone, with the same slice of the whole result.
Failure find_slice_difference(const OperatorInfo& op, const TestInput& full_input, const OperatorOutputs& outputs,
                              std::size_t first, std::size_t count, const MemoryLayout& memory_layout = {}) {
  const std::size_t item_count = full_input.shape.outer;
  const TestInput sliced_input{{count, full_input.shape.length},
                               slice_operands(full_input.data, item_count, first, count),
                               full_input.parameters};
  OperatorOutputs actual = run(op, sliced_input, memory_layout);
  actual.pop_back();
  const Failure failure = find_difference(actual, slice_operands(outputs, item_count, first, count));
  return failure.empty() ? failure : add_context(failure, describe(sliced_input) + " from " + std::to_string(first));
}

bool is_flat(const OperatorInfo& op) { return op.layout == Layout::flat; }

TEST_CASE("An element's bits depend on neither its position, its neighbours nor the length", "[bits]") {
  Random random(1);
  for (const OperatorInfo& op : select_operators(is_flat)) {
    const TestInput full_input = make_input_with_special_values(op, {400, 1}, random);
    check_on_all_backends(op, [&] {
      const OperatorOutputs outputs = run(op, full_input);
      Failure failure;
      for (const std::size_t length : make_sizes_between(1, 150)) {
        if (failure.empty())
          failure = find_slice_difference(op, full_input, outputs, static_cast<std::size_t>(random() % 250), length);
      }
      return failure;
    });
  }
}

TEST_CASE("A special value does not change the bits of its neighbours", "[bits]") {
  Random random(2);
  for (const OperatorInfo& op : select_operators(is_flat)) {
    const Values special = make_special_values(get_format(op.type));
    const TestInput ordinary_input = make_ordinary_input(op, {1, 5 * special.size()}, random);
    TestInput perturbed = ordinary_input;
    for (std::size_t i = 0; i < special.size(); ++i) perturbed.data[0][5 * i] = special[i];
    check_on_all_backends(op, [&] {
      const Values expected = run(op, ordinary_input)[op.operand_count - 1];
      Values actual = run(op, perturbed)[op.operand_count - 1];
      for (std::size_t i = 0; i < actual.size(); i += 5) actual[i] = expected[i];
      return find_difference(actual, expected);
    });
  }
}

TEST_CASE("The bits do not depend on alignment", "[bits]") {
  Random random(3);
  for (const OperatorInfo& op : get_all_operators()) {
    const TestInput test_input =
        make_input_with_special_values(op, make_row_shape(op, 3, op.layout == Layout::one_row ? 19 : 201), random);
    check_on_all_backends(op, [&] {
      const OperatorOutputs aligned = run(op, test_input);
      Failure failure;
      for (const std::size_t elements : make_sizes_between(1, 64 / get_format(op.type).bytes - 1)) {
        if (failure.empty()) failure = find_difference(run(op, test_input, {.misalignment = elements}), aligned);
      }
      return failure;
    });
  }
}

TEST_CASE("A softmax row's bits depend on neither the other rows nor their number", "[bits]") {
  Random random(4);
  const auto has_independent_rows = [](const OperatorInfo& op) {
    return is_softmax_family(op) && (op.layout == Layout::any_axis || op.layout == Layout::last_axis);
  };
  for (const OperatorInfo& op : select_operators(has_independent_rows)) {
    std::vector<std::size_t> lengths = make_sizes_between(1, op.kind == Kind::value ? 140 : 70);
    lengths.push_back(scale_sample_count(5001));
    for (const std::size_t length : lengths) {
      const std::size_t rows = length <= 50 ? 83 : 9;
      const TestInput full_input = length % 2 == 0 || length < 8
                                       ? make_input_with_special_values(op, {rows, length}, random)
                                       : make_ordinary_input(op, {rows, length}, random);
      const bool has_passed = check_on_all_backends(op, [&] {
        const OperatorOutputs outputs = run(op, full_input);
        Failure failure;
        for (const std::size_t count : {1UZ, 1UZ, 2UZ, rows / 2}) {
          const auto first = static_cast<std::size_t>(random() % (rows - count + 1));
          if (failure.empty())
            failure = find_slice_difference(op, full_input, outputs, first, count, {.misalignment = first});
        }
        return failure;
      });
      if (!has_passed) break;
    }
  }
}

TEST_CASE("Pipelined strips of short rows have the bits of a small batch", "[bits]") {
  Random random(9);
  const auto is_softmax = [](const OperatorInfo& op) { return op.kind == Kind::value && is_named(op, "softmax"); };
  constexpr std::size_t row_count = 261;      // on AVX-512, four strips and a remainder
  constexpr std::size_t batch_row_count = 9;  // too few for strips
  for (const OperatorInfo& op : select_operators(is_softmax)) {
    const Format& format = get_format(op.type);
    for (const std::size_t length : make_sizes_between(1, 33)) {
      TestInput full_input = length % 3 == 0 ? make_ordinary_input(op, {row_count, length}, random)
                                             : make_input_with_special_values(op, {row_count, length}, random);
      const double temperatures[] = {1, 0.7, format.largest() / 8, format.smallest_normal() * 1e3};
      full_input.parameters = {temperatures[length % 4]};
      const bool has_passed = check_on_all_backends(op, [&] {
        const OperatorOutputs outputs = run(op, full_input, {.guard_page = MemoryLayout::GuardPage::after});
        Failure failure =
            find_difference(run(op, full_input, {.guard_page = MemoryLayout::GuardPage::before}), outputs);
        for (std::size_t first = 0; first + batch_row_count <= row_count && failure.empty(); first += batch_row_count) {
          failure = find_slice_difference(op, full_input, outputs, first, batch_row_count);
        }
        return failure;
      });
      if (!has_passed) break;
    }
  }
}

// One unusual row changes the passes that its whole block takes.
// Replaces a random range of the ordinary logits, which gave `outputs`, with another kind.
Failure find_special_row_difference(const OperatorInfo& op, const TestInput& ordinary_input,
                                    const OperatorOutputs& outputs, Logits kind, std::size_t count, std::size_t length,
                                    Random& random) {
  const auto first = static_cast<std::size_t>(random() % (ordinary_input.data[0].size() / length - count + 1));
  const auto start = static_cast<std::ptrdiff_t>(first * length);
  TestInput perturbed = ordinary_input;
  std::ranges::copy(make_logits(get_format(op.type), kind, count, length, random), perturbed.data[0].begin() + start);
  const OperatorOutputs actual = run(op, perturbed);
  const Values& y = actual[op.operand_count - 1];
  Values expected = outputs[op.operand_count - 1];
  std::copy_n(y.begin() + start, count * length, expected.begin() + start);
  Failure failure = add_context(find_difference(y, expected), describe(perturbed));
  for (std::size_t row = 0; row < count; row += count / 8 + 1) {
    failure += find_slice_difference(op, perturbed, actual, first + row, 1);
  }
  return failure;
}

TEST_CASE("Special rows among ordinary rows have the same bits as alone, and do not change the other rows", "[bits]") {
  Random random(8);
  const auto kinds = static_cast<std::size_t>(supports_infinities() ? Logits::mixed : Logits::infinite);
  const auto is_softmax = [](const OperatorInfo& op) {
    return op.kind == Kind::value && (is_named(op, "softmax") || is_named(op, "masked_softmax"));
  };
  for (const OperatorInfo& op : select_operators(is_softmax)) {
    for (const std::size_t length : {2U, 3U, 6U, 10U, 15U, 24U, 40U, 63U, 64U, 101U, 700U, 4200U}) {
      const std::size_t rows = scale_sample_count(6'000) / length + (length < 64 ? 200 : length < 700 ? 40 : 5);
      const TestInput ordinary_input = make_ordinary_input(op, {rows, length}, random);
      check_on_all_backends(op, [&] {
        const OperatorOutputs outputs = run(op, ordinary_input);
        Failure failure = find_slice_difference(op, ordinary_input, outputs, rows - 1, 1) +
                          find_slice_difference(op, ordinary_input, outputs, 0, 1);
        for (auto kind = static_cast<std::size_t>(random() % get_sample_divisor()); kind < kinds;
             kind += get_sample_divisor()) {
          for (const std::size_t count : {1UZ, rows * 3 / 4}) {
            failure += find_special_row_difference(op, ordinary_input, outputs, static_cast<Logits>(kind), count,
                                                   length, random);
          }
        }
        return failure;
      });
    }
  }
}

// Makes an output the same memory as an input, and compares with separate memory that holds the same numbers.
Failure find_in_place_difference(const OperatorInfo& op, TestInput test_input, std::size_t input, std::size_t output) {
  test_input.data[output] = test_input.data[input];
  OperatorTester tester(op, test_input);
  tester.arguments.operands[output] = tester.arguments.operands[input];
  tester.run();
  return add_context(find_difference(tester.read_outputs(), run(op, test_input)),
                     describe(test_input) + ", operand " + std::to_string(output) + " on " + std::to_string(input));
}

TEST_CASE("Any output may be any input, with the same bits", "[bits]") {
  Random random(5);
  for (const OperatorInfo& op : select_operators([](auto& s) { return s.layout != Layout::one_row; })) {
    std::vector<TestInput> test_inputs{make_input_with_special_values(op, {scale_sample_count(40), 5}, random),
                                       make_input_with_special_values(op, {scale_sample_count(12), 83}, random)};
    for (const Shape& shape :
         {Shape{2, scale_sample_count(4500)}, Shape{scale_sample_count(300), 11}, Shape{scale_sample_count(50), 70}}) {
      if (is_softmax_family(op)) test_inputs.push_back(make_ordinary_input(op, shape, random));
    }
    if (op.kind == Kind::value && is_named(op, "softmax"))
      test_inputs.push_back(make_ordinary_input(op, {263, 3}, random));
    if (op.layout == Layout::any_axis) test_inputs.push_back(make_input_with_special_values(op, {2, 3, 21, 3}, random));
    const auto is_full = [&](std::size_t i, bool is_input) {
      return op.roles[i].extent == Extent::full && (op.roles[i].access == Access::read) == is_input;
    };
    check_on_all_backends(op, [&] {
      Failure failure;
      for (std::size_t input = 0; input < op.operand_count; ++input) {
        for (std::size_t output = 0; output < op.operand_count; ++output) {
          if (!is_full(input, true) || !is_full(output, false)) continue;
          for (const TestInput& test_input : test_inputs) {
            if (failure.empty()) failure = find_in_place_difference(op, test_input, input, output);
          }
        }
      }
      return failure;
    });
  }
}

TEST_CASE("Strided rows give the bits of dense ones", "[bits]") {
  Random random(6);
  for (const OperatorInfo& op : select_operators([](auto& s) { return s.layout != Layout::one_row; })) {
    for (const Shape& shape :
         {Shape{19, 1}, Shape{scale_sample_count(40), 6}, Shape{3, 16}, Shape{scale_sample_count(5), 131}}) {
      const TestInput test_input = make_input_with_special_values(op, shape, random);
      check_on_all_backends(op, [&] {
        const OperatorOutputs dense = run(op, test_input);
        return add_context(find_difference(run(op, test_input, {.as_rows = true}), dense) +
                               find_difference(run(op, test_input, {.as_rows = true, .padding = 3}), dense),
                           describe(test_input));
      });
    }
  }
}

TEST_CASE("Strided rows along an outer axis keep the bounds", "[bits]") {
  Random random(7);
  for (const OperatorInfo& op : select_operators([](auto& s) { return s.layout == Layout::any_axis; })) {
    // With one column, the axis has nothing after it and yet is not along the rows.
    for (const Shape& shape : {Shape{2, 3, 19, 3}, Shape{2, 9, 1, 3}, Shape{5, 1, 1, 3}}) {
      const Values x = make_ordinary_values(get_format(op.type), shape.size(), random);
      check_error_bounds(op, make_test_input(op, shape, x, random), {.as_rows = true, .padding = 2});
    }
  }
}

}  // namespace
}  // namespace test

// A libFuzzer target for shapes, strides, overlaps and names. Besides the sanitizers, it checks that
//   - a valid call keeps its bounds and writes only its outputs;
//   - a call that throws has written nothing;
//   - a call that is accepted with its operands in one buffer gives the same result as with disjoint operands.
#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "fuzz/fuzz.hpp"
#include "reference/expected.hpp"
#include "support/error_message.hpp"
#include "support/operator_tester.hpp"
#include "support/random_cases.hpp"
#include "support/settings.hpp"

namespace test {
namespace {

using Bytes = std::vector<std::byte>;

void require(bool condition, const char* invariant, const std::string& context) {
  if (condition) return;
  std::fprintf(stderr, "invariant violated on %s: %s (%s)\n", library::isa(), invariant, context.c_str());
  std::abort();
}

std::size_t consume_size(FuzzedDataProvider& input, std::size_t limit) {
  return input.ConsumeIntegralInRange<std::size_t>(0, limit);
}

bool consume_rare_flag(FuzzedDataProvider& input) { return consume_size(input, 15) == 15; }

Shape consume_shape(const OperatorInfo& op, FuzzedDataProvider& input, std::size_t max_element_count) {
  const std::size_t length = 1 + consume_size(input, op.layout == Layout::one_row ? 20
                                                     : consume_rare_flag(input)   ? max_element_count - 1
                                                                                  : 60);
  Shape shape =
      make_row_shape(op, 1 + consume_size(input, std::min<std::size_t>(max_element_count / length - 1, 80)), length);
  if (op.layout == Layout::any_axis && input.ConsumeBool()) {
    const std::size_t axis_length = 1 + consume_size(input, consume_rare_flag(input) ? max_element_count / 3 - 1 : 7);
    shape = {1 + consume_size(input, 2), axis_length, 1 + consume_size(input, max_element_count / 3 / axis_length - 1),
             3};
  }
  return shape;
}

void fuzz_valid_call(const OperatorInfo& op, FuzzedDataProvider& input, Random& random) {
  const Shape shape = consume_shape(op, input, consume_rare_flag(input) ? 20000 : 2500);
  const bool takes_any_logits = is_softmax_family(op) && !is_named(op, "cross_entropy");
  const auto kind =
      static_cast<Logits>(takes_any_logits ? consume_size(input, static_cast<std::size_t>(Logits::mixed)) : 0);
  TestInput test_input =
      make_test_input(op, shape, make_logits(get_format(op.type), kind, shape.rows(), shape.length, random), random);
  test_input.offset = static_cast<std::ptrdiff_t>(consume_size(input, shape.length + 3)) - 3;
  OperatorTester tester(op, test_input,
                        {static_cast<MemoryLayout::GuardPage>(consume_size(input, 2)), consume_size(input, 15),
                         input.ConsumeBool(), consume_size(input, 9)});
  tester.run();

  const std::string context = describe(op) + ", " + describe(test_input);
  require(!tester.has_out_of_bounds_write(), "writes only its outputs", context);
  const OperatorOutputs outputs = tester.read_outputs();
  const Expectation expectation = compute_expected(op, test_input);
  const auto contains = [&](const ExpectedValue& expected_value, double actual) {
    return Precision(op).bound(expected_value).contains(actual);
  };
  for (std::size_t i = 0; i < op.operand_count; ++i) {
    require(std::ranges::equal(expectation[i], outputs[i], contains), "keeps its bounds", context);
  }
}

void mutate_arguments(Arguments& arguments, FuzzedDataProvider& input) {
  const auto consume_any_size = [&] {
    return input.ConsumeBool() ? consume_size(input, 48) : input.ConsumeIntegral<std::size_t>();
  };
  // Each view stays a true description of memory that exists: the library cannot check a raw pointer.
  for (Operand& operand : arguments.operands) {
    if (consume_rare_flag(input)) operand.columns = operand.stride = consume_size(input, 200);
    if (consume_rare_flag(input) && arguments.as_rows && operand.rows != 1) operand.rows = consume_size(input, 12);
    if (operand.rows > 1)
      operand.stride = operand.columns + consume_size(input, 3) * consume_size(input, operand.columns);
  }
  for (std::ptrdiff_t& extent : arguments.extents) {
    if (consume_rare_flag(input)) extent = static_cast<std::ptrdiff_t>(consume_any_size());
  }
  for (std::size_t* size : {&arguments.queries, &arguments.keys}) {
    if (consume_rare_flag(input)) *size = consume_any_size();
  }
  if (consume_rare_flag(input)) arguments.offset = static_cast<std::ptrdiff_t>(consume_any_size());
  if (consume_rare_flag(input)) arguments.rank = consume_size(input, 3);
  if (consume_rare_flag(input))
    arguments.axis = input.ConsumeBool() ? input.ConsumeIntegralInRange(-4, 4) : input.ConsumeIntegral<int>();
}

std::size_t get_span_size(const Operand& operand) {
  return operand.rows == 0 ? 0 : (operand.rows - 1) * operand.stride + operand.columns;
}

std::string describe_layout(const OperatorInfo& op, const Arguments& arguments, const std::size_t* starts) {
  std::ostringstream stream;
  stream << describe(op) << (arguments.as_rows ? ", as Rows" : "") << ", axis " << arguments.axis << " of";
  for (std::size_t i = 0; i < arguments.rank; ++i) stream << ' ' << arguments.extents[i];
  for (std::size_t i = 0; i < op.operand_count; ++i) {
    const Operand& operand = arguments.operands[i];
    stream << "; " << operand.rows << " x " << operand.columns << ", stride " << operand.stride << ", at " << starts[i];
  }
  return stream.str();
}

void fuzz_mutated_call(const OperatorInfo& op, FuzzedDataProvider& input, Random& random) {
  const Format& format = get_format(op.type);
  const TestInput test_input = make_ordinary_input(op, consume_shape(op, input, 200), random);
  const OperatorTester tester(op, test_input, {.as_rows = op.layout != Layout::one_row && input.ConsumeBool()});
  Arguments aliased_arguments = tester.arguments;
  mutate_arguments(aliased_arguments, input);

  // An operand starts after the others, or near the start of one of them.
  std::size_t starts[max_operands] = {};
  std::size_t end = 0;
  for (std::size_t i = 0; i < op.operand_count; ++i) {
    starts[i] = i > 0 && consume_size(input, 3) == 3
                    ? starts[consume_size(input, i - 1)] + consume_size(input, 1) * consume_size(input, 64)
                    : end;
    end = std::max(end, starts[i] + get_span_size(aliased_arguments.operands[i]));
  }
  Bytes shared(end * format.bytes);
  format.store(make_ordinary_values(format, end, random).data(), end, shared.data());

  Arguments disjoint_arguments = aliased_arguments;
  Bytes copies[max_operands];
  std::vector<Target> targets;
  for (std::size_t i = 0; i < op.operand_count; ++i) {
    const std::size_t size = get_span_size(aliased_arguments.operands[i]);
    std::byte* start = shared.data() + starts[i] * format.bytes;
    copies[i] = Bytes(start, start + size * format.bytes);
    aliased_arguments.operands[i].data = start;
    disjoint_arguments.operands[i].data = copies[i].data();
    if (op.roles[i].extent != Extent::targets) continue;
    targets.assign(size, consume_rare_flag(input) ? input.ConsumeIntegral<Target>() : 0);
    aliased_arguments.operands[i].data = disjoint_arguments.operands[i].data = targets.data();
  }

  const std::string context = describe_layout(op, aliased_arguments, starts);
  Bytes expected = shared;
  if (get_error_message([&] { op.call(aliased_arguments); }))
    return require(shared == expected, "a call that throws writes nothing", context);
  op.call(disjoint_arguments);
  for (std::size_t i = 0; i < op.operand_count; ++i) {
    const Operand& operand = disjoint_arguments.operands[i];
    for (std::size_t row = 0; row < operand.rows && operand.columns > 0 && op.roles[i].access != Access::read; ++row) {
      const std::size_t offset = row * operand.stride * format.bytes;
      std::memcpy(&expected[starts[i] * format.bytes + offset], &copies[i][offset], operand.columns * format.bytes);
    }
  }
  require(shared == expected, "an accepted overlap gives the result of disjoint operands", context);
}

void fuzz_name(FuzzedDataProvider& input) {
  const auto alpha = std::bit_cast<double>(input.ConsumeIntegral<std::uint64_t>());
  const double* optional_alpha = input.ConsumeBool() ? &alpha : nullptr;
  const std::vector<char> name = input.ConsumeRemainingBytes<char>();  // with no null after it
  std::string_view canonical;
  if (get_error_message([&] { canonical = find_canonical_name({name.data(), name.size()}, optional_alpha); })) return;
  require(find_definition(canonical) != nullptr || canonical.ends_with("softmax"), "names a function",
          std::string(canonical));
}

}  // namespace
}  // namespace test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace test;
  FuzzedDataProvider input(data, size);
  const std::size_t mode = consume_size(input, 6);
  if (mode == 0) {
    fuzz_name(input);
    return 0;
  }
  library::limit_isa(get_backends()[consume_size(input, get_backends().size() - 1)].c_str());
  const OperatorInfo& op = get_all_operators()[consume_size(input, get_all_operators().size() - 1)];
  Random random(input.ConsumeIntegral<std::uint16_t>());
  if (mode >= 5) {
    const auto generate_index = [&](std::size_t count) { return consume_size(input, count - 1); };
    const auto check = [](const auto& call) {
      return check_case(call, compute_expected(call), library::run_case(call));
    };
    const std::string failure =
        mode == 5 ? check(make_attention_case(generate_index, random)) : check(make_loss_case(generate_index, random));
    require(failure.empty(), "keeps its bounds", failure);
    return 0;
  }
  (mode == 1 ? fuzz_valid_call : fuzz_mutated_call)(op, input, random);
  return 0;
}

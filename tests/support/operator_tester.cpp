#include "support/operator_tester.hpp"

#include <algorithm>
#include <cstring>

#include "support/guarded_pages.hpp"

namespace test {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t canary_bytes = 2 * cache_line;

// Reused between tests, since mapping pages is slow under emulation.
std::span<std::byte> get_guarded_pages(std::size_t operand, std::size_t bytes) {
  static std::span<std::byte> pages[max_operands];
  if (pages[operand].size() < bytes) pages[operand] = allocate_guarded_pages(2 * bytes);
  return pages[operand];
}

}  // namespace

OperatorTester::OperatorTester(const OperatorInfo& op, const TestInput& test_input, const MemoryLayout& memory_layout)
    : op_(op) {
  initialize_arguments(test_input, memory_layout.as_rows);
  const Shape& shape = test_input.shape;
  const std::size_t columns = shape.rank == 3 ? shape.inner : shape.length;
  for (std::size_t i = 0; i < op.operand_count; ++i) {
    const std::size_t size = test_input.data[i].size();
    const bool as_rows = memory_layout.as_rows && op.roles[i].extent == Extent::full;
    const std::size_t row_padding = memory_layout.padding > 0 ? memory_layout.padding + i : 0;
    arguments.operands[i] =
        as_rows ? Operand{nullptr, size / columns, columns, columns + row_padding} : Operand{nullptr, 1, size, size};
    initialize_operand(i, test_input.data[i], memory_layout);
  }
}

void OperatorTester::initialize_arguments(const TestInput& test_input, bool as_rows) {
  const Shape& shape = test_input.shape;
  const Parameters parameters = test_input.parameters.empty() ? get_default_parameters(op_) : test_input.parameters;
  arguments.function = op_.function;
  arguments.as_rows = as_rows;
  arguments.use_predefined_object = test_input.parameters.empty();
  arguments.parameter_count = parameters.size();
  std::ranges::copy(parameters, arguments.parameters);
  const bool needs_axis = shape.rank == 3 || (shape.outer != 1 && !as_rows);
  arguments.rank = needs_axis ? shape.rank : 0;
  arguments.extents[0] = static_cast<std::ptrdiff_t>(shape.outer);
  arguments.extents[1] = static_cast<std::ptrdiff_t>(shape.length);
  arguments.extents[2] = static_cast<std::ptrdiff_t>(shape.inner);
  arguments.axis = 1;
  arguments.queries = test_input.queries;
  arguments.keys = shape.length;
  arguments.offset = test_input.offset;
  arguments.result = &result_;
}

void OperatorTester::initialize_operand(std::size_t index, const Values& values, const MemoryLayout& memory_layout) {
  Operand& operand = arguments.operands[index];
  Buffer& buffer = buffers_[index];
  const std::size_t bytes =
      values.empty() ? 0 : ((operand.rows - 1) * operand.stride + operand.columns) * get_element_bytes(index);
  if (memory_layout.guard_page == MemoryLayout::GuardPage::before) {
    buffer.monitored_bytes = get_guarded_pages(index, bytes + canary_bytes).first(bytes + canary_bytes);
    operand.data = buffer.monitored_bytes.data();
  } else if (memory_layout.guard_page == MemoryLayout::GuardPage::after) {
    buffer.monitored_bytes = get_guarded_pages(index, bytes + canary_bytes).last(bytes + canary_bytes);
    operand.data = buffer.monitored_bytes.data() + canary_bytes;
  } else {
    buffer.heap.resize(bytes + 2 * canary_bytes + cache_line);
    buffer.monitored_bytes = buffer.heap;
    const std::size_t expected = (index + 1) * memory_layout.misalignment * get_element_bytes(index);
    const auto address = reinterpret_cast<std::uintptr_t>(buffer.heap.data());
    operand.data = buffer.heap.data() + canary_bytes + (expected - address) % cache_line;
  }

  // A canary is a huge number in every format, so it changes the results of a row that reads it. Each operand has its
  // own.
  std::memset(buffer.monitored_bytes.data(), 0x7B - static_cast<int>(index), buffer.monitored_bytes.size());
  if (op_.roles[index].extent == Extent::targets) {
    std::ranges::transform(values, static_cast<Target*>(operand.data), [](double x) { return static_cast<Target>(x); });
  } else {
    for (std::size_t row = 0; row < operand.rows; ++row) {
      get_format(op_.type).store(values.data() + row * operand.columns, operand.columns, get_row_start(index, row));
    }
  }
  buffer.initial_bytes.assign(buffer.monitored_bytes.begin(), buffer.monitored_bytes.end());
}

std::size_t OperatorTester::get_element_bytes(std::size_t index) const {
  return op_.roles[index].extent == Extent::targets ? sizeof(Target) : get_format(op_.type).bytes;
}

std::byte* OperatorTester::get_row_start(std::size_t index, std::size_t row) const {
  const Operand& operand = arguments.operands[index];
  return static_cast<std::byte*>(operand.data) + row * operand.stride * get_element_bytes(index);
}

OperatorOutputs OperatorTester::read_outputs() const {
  OperatorOutputs outputs(op_.operand_count);
  for (std::size_t i = 0; i < op_.operand_count; ++i) {
    if (op_.roles[i].access == Access::read) continue;
    const Operand& operand = arguments.operands[i];
    outputs[i].resize(operand.rows * operand.columns);
    for (std::size_t row = 0; row < operand.rows; ++row) {
      get_format(op_.type).load(get_row_start(i, row), operand.columns, outputs[i].data() + row * operand.columns);
    }
  }
  outputs.push_back({result_});
  return outputs;
}

bool OperatorTester::has_any_write() const {
  return !std::ranges::all_of(
      buffers_, [](const Buffer& buffer) { return std::ranges::equal(buffer.monitored_bytes, buffer.initial_bytes); });
}

bool OperatorTester::has_out_of_bounds_write() const {
  for (std::size_t i = 0; i < op_.operand_count; ++i) {
    const Buffer& buffer = buffers_[i];
    const Operand& operand = arguments.operands[i];
    std::vector<std::byte> allowed = buffer.initial_bytes;
    for (std::size_t row = 0; row < operand.rows && op_.roles[i].access != Access::read; ++row) {
      const std::byte* start = get_row_start(i, row);
      std::copy_n(start, operand.columns * get_element_bytes(i),
                  allowed.begin() + (start - buffer.monitored_bytes.data()));
    }
    if (std::memcmp(allowed.data(), buffer.monitored_bytes.data(), allowed.size()) != 0) return true;
  }
  return false;
}

OperatorOutputs run(const OperatorInfo& op, const TestInput& test_input, const MemoryLayout& memory_layout) {
  OperatorTester tester(op, test_input, memory_layout);
  tester.run();
  return tester.read_outputs();
}

OperatorOutputs run_scalars(const OperatorInfo& op, const TestInput& test_input) {
  const OperatorTester tester(op, test_input);
  OperatorOutputs outputs = tester.read_outputs();
  std::ranges::transform(test_input.data[0], outputs[1].begin(),
                         [&](double x) { return op.scalar(tester.arguments, x); });
  return outputs;
}

}  // namespace test

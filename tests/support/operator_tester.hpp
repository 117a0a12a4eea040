// Lays a TestInput out in memory, calls the operator on it, and inspects the result.
#pragma once

#include <span>

#include "support/test_input.hpp"

namespace test {

struct MemoryLayout {
  enum class GuardPage { none, before, after };

  GuardPage guard_page = GuardPage::none;  // which end touches a guard page
  std::size_t misalignment = 0;            // operand i starts (i + 1) times this many elements past a 64-byte boundary
  bool as_rows = false;
  std::size_t padding = 0;  // operand i has this many elements, plus i, between its rows
};

// What each operand holds after a call; the last entry holds the call's result, or 0.
using OperatorOutputs = std::vector<Values>;

class OperatorTester {
 public:
  OperatorTester(const OperatorInfo& op, const TestInput& test_input, const MemoryLayout& memory_layout = {});
  OperatorTester(const OperatorTester&) = delete;

  void run() { op_.call(arguments); }
  OperatorOutputs read_outputs() const;

  // Whether any byte has changed, or any but the elements of the outputs.
  bool has_any_write() const;
  bool has_out_of_bounds_write() const;

  Arguments arguments{};

 private:
  struct Buffer {
    std::vector<std::byte> heap;
    std::span<std::byte> monitored_bytes;  // the operand, and canaries around it
    std::vector<std::byte> initial_bytes;
  };

  void initialize_arguments(const TestInput& test_input, bool as_rows);
  void initialize_operand(std::size_t index, const Values& values, const MemoryLayout& memory_layout);
  std::size_t get_element_bytes(std::size_t index) const;
  std::byte* get_row_start(std::size_t index, std::size_t row) const;

  const OperatorInfo& op_;
  Buffer buffers_[max_operands];
  double result_ = 0;
};

OperatorOutputs run(const OperatorInfo& op, const TestInput& test_input, const MemoryLayout& memory_layout = {});

// The outcome of the scalar call on each element.
OperatorOutputs run_scalars(const OperatorInfo& op, const TestInput& test_input);

}  // namespace test

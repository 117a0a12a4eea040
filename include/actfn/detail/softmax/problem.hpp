// The input of the softmax engine.
#pragma once

#include "broadcast.hpp"
#include "packing.hpp"

namespace actfn::detail {

// What is known about a call at compile time. Only the kernels that it can reach are instantiated.
struct EngineOptions {
  Precision precision = Precision::full;
  bool has_columns = true;           // whether it may use ColumnKernel
  bool allows_transposition = true;  // if so, a short row has the bits that ColumnKernel gives it
  bool is_causal = false;
  bool has_soft_cap = false;
};

// The arguments that only attention has.
template <class T>
struct AttentionOperands {
  LogitTransform<T> transform;
  const void* mask = nullptr;
  BroadcastIndex mask_rows;
  KeyRange keys;  // if the call is_causal
};

// The validated arguments of a call. For causal attention, shape.length is keys.get_max_length().
template <class S>
struct SoftmaxProblem {
  using T = ComputeType<S>;

  SoftmaxShape shape;
  LogitScale<T> scale;
  Operand<const S> x = {};
  Operand<const S> dy = {};
  Operand<S> output = {};
  Operand<S> probabilities = {};  // a second output, for cross-entropy
  bool accumulates = false;
  std::size_t first_row_index = 0;  // in the operands that have one value for each row
  const AttentionOperands<T>* attention = nullptr;
};

}  // namespace actfn::detail

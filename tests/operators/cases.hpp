// The calls whose options do not fit an OperatorInfo. Each case holds its arguments as doubles, which its call
// converts.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "operators/call_monitor.hpp"
#include "operators/operator_info.hpp"

namespace test {

// The combinations of element type and optional arguments that are instantiated.
enum class AttentionForm {
  scale_only,         // float
  mask_and_sinks,     // float, with a float mask
  bool_mask_and_all,  // float, with Causal, SlidingWindow and Sinks
  half_mask_and_all,  // the same with a bfloat16 mask; forward only
  double_and_all,     // double, with a double mask; forward only
  bfloat16_window,    // with Causal and SlidingWindow; forward only
  count
};

struct AttentionCase {
  AttentionForm form;
  Kind kind;
  std::array<std::size_t, 4> shape;
  std::size_t padding;
  bool is_in_place;
  double scale;
  double cap;
  std::vector<std::size_t> mask_shape = {};  // empty without a mask
  std::vector<std::size_t> sink_shape = {};  // empty without sinks
  bool is_causal = false;
  std::ptrdiff_t offset = 0;
  std::size_t window = 0;
  // `output` holds what backward_add adds to. A mask of bool is 0 or -inf here.
  std::vector<double> x = {}, mask = {}, sinks = {}, dy = {}, output = {};
};

enum class LossCall { gradient, row_losses, backward, backward_add };

struct LossCase {
  Type type;  // float32 or float64
  LossCall call;
  std::array<std::size_t, 4> shape;  // the classes are the second dimension
  std::size_t padding;
  bool is_in_place;
  bool is_mean;
  double label_smoothing;
  std::optional<int> ignore_index = {};
  std::vector<int> indices = {};  // empty for soft targets
  std::vector<double> logits = {}, soft_targets = {}, weights = {}, dlosses = {}, output = {};
};

struct CaseResult {
  std::vector<double> elements;
  std::vector<double> rows;  // the sinks' gradients, or the losses
  double loss = 0;
  CallUsage usage = {};
};

struct OnlineState {
  std::vector<float> max, sum, rescale;
};

namespace library {
CaseResult run_case(const AttentionCase& call);
CaseResult run_case(const LossCase& call);
void run_online_softmax(std::vector<float>& tile, OnlineState& state);
// The gradient of the sum, and the loss of each element.
CaseResult run_binary_loss(const std::vector<double>& logits, const std::vector<double>& targets, Type type);
}  // namespace library

}  // namespace test

// The operation of cross-entropy. operations.hpp describes its members.
//
// A row's loss is the sum of -a log_softmax(x) over its classes, for a weighted target distribution a. The gradient is
// softmax(x) sum a - a. The part of a at one class index is separate from the dense part, which covers all classes.
#pragma once

#include "operations.hpp"

namespace actfn::detail {

// The dense part: class_weight (target_factor soft_target + uniform_target). The soft targets are the block's dy.
template <class S, bool has_soft_targets>
struct DenseTargets {
  using T = ComputeType<S>;

  const S* class_weights;  // null for weights of 1
  T target_factor;         // 1 - label_smoothing
  T uniform_target;        // label_smoothing / class_count

  ACTFN_HOST_INLINE bool is_used() const { return has_soft_targets || to_bits(uniform_target) != 0; }

  template <class P, class V = typename P::Pack>
  ACTFN_KERNEL_INLINE V load_targets(const auto& block, const P& position) const {
    V targets = uniform_target;
    if constexpr (has_soft_targets) targets = mul_add(position.load(block.dy), V(target_factor), targets);
    return class_weights == nullptr ? targets : targets * position.load_column_value(class_weights + block.chunk_begin);
  }

  // The terms of distance_sum, other_dy_sum and max_dy: a (max x - x), and a away from and at a dominant maximum.
  template <class P, class V = typename P::Pack>
  ACTFN_KERNEL_INLINE PackTriple<V> compute(const auto& block, const P& position) const {
    const V targets = load_targets(block, position);
    const V origin = max_propagate_nan(position.load_row_value(block.rows->max), -FloatTraits<T>::max_finite);
    const V x = position.load(block.x);
    // A class with no target adds nothing, even at an infinite distance.
    const auto has_distance_term = targets != 0 && x != origin;
    const V distance = has_distance_term.select_or_zero(origin) - has_distance_term.select_or_zero(x);
    const auto is_max = position.load(block.exps) >= position.load_row_value(block.rows->exp_threshold);
    return {targets * distance, (!is_max).select_or_zero(targets), is_max.select_or_zero(targets)};
  }
};

// Without soft targets, the caller replaces the gradient at each target with the one that this stores for its row,
// because subtracting 1 from a rounded probability would cancel.
template <class S, bool has_soft_targets, std::size_t output_count>
struct CrossEntropyOperation : OperationDefaults {
  using T = ComputeType<S>;
  using Terms = LogTerms;
  using OwnTerms = DenseTargets<S, has_soft_targets>;
  static constexpr bool reads_dy = has_soft_targets;
  static constexpr bool has_output = output_count >= 1;
  static constexpr bool stores_probabilities = output_count == 2;
  static constexpr bool can_accumulate = output_count == 1;

  OwnTerms own_terms;
  bool has_ignored_rows;  // their upstream gradient is 0, and their logits may be NaN
  T* row_inputs;          // the target logits, replaced with the losses
  T* target_weights;      // replaced with the gradients at the targets
  const T* upstream;      // the gradient with respect to each row's loss

  ACTFN_HOST_INLINE void load_row_operands(auto& rows, const auto& copy) const {
    if constexpr (!has_soft_targets)
      (copy(RowReader<T>{row_inputs}, rows.input), copy(RowReader<T>{target_weights}, rows.bias));
    if constexpr (has_output) copy(RowReader<T>{upstream}, rows.weight);
  }
  ACTFN_HOST_INLINE void store_row_operands(auto& rows, const auto& copy) const {
    copy(rows.input, row_inputs);
    if constexpr (has_output && !has_soft_targets) copy(rows.max_gradient, target_weights);
  }

  template <IsPack V>
  ACTFN_KERNEL_INLINE void finalize_rows(RowState<T>& rows, std::size_t row) const {
    const V log_sum = compute_log_sum<V>(rows, row);
    const V exp_sum = load_exp_sum<V>(rows, row);
    const V factor = has_output ? (exp_sum != 0).select_or_zero(load<V>(rows.weight + row)) : V(0);
    V loss = 0;
    V target_sum = 0;
    if (own_terms.is_used()) {
      target_sum = load<V>(rows.other_dy_sum + row) + load<V>(rows.max_dy + row);
      const V distance_sum = load<V>(rows.distance_sum + row);  // NaN if a term is infinite
      loss = mul_add(target_sum, log_sum, select(distance_sum == distance_sum, distance_sum, make_infinity<V>()));
    }
    if constexpr (!has_soft_targets) {
      const V row_max = load<V>(rows.max + row);
      const V origin = select(row_max == -make_infinity<V>(), 0, row_max);
      const V target_loss = log_sum - subtract_origin(load<V>(rows.input + row), origin, T{1}, T{1});
      const V class_weight = load<V>(rows.bias + row);
      const V weight = class_weight * own_terms.target_factor;
      loss = mul_add(weight, select(weight == 0, min_propagate_nan(target_loss, 0), target_loss), loss);
      if constexpr (has_output) {
        const V excess = expm1_nonpositive(-target_loss);  // the target's probability minus 1
        V dense_gradient = 0;
        if (own_terms.is_used()) {
          const V probability = exp_bounded(clamp(-target_loss, exp_min_input<V>, 0));
          dense_gradient = mul_sub(probability, target_sum, class_weight * own_terms.uniform_target);
        }
        store(rows.max_gradient + row, factor * mul_add(weight, excess, dense_gradient));
      }
      target_sum += weight;
    } else if constexpr (has_output) {
      const GradientSums<V, Terms> sums(rows, row);
      store(rows.exp_threshold + row, sums.exp_threshold);
      store(rows.max_gradient + row,
            factor * mul_sub(sums.max_probability, sums.other_dy_sum, sums.max_dy * sums.other_probability));
    }
    store(rows.input + row, loss);
    if constexpr (has_output) {
      store(rows.scale + row, compute_reciprocal_sum(exp_sum));
      store(rows.bias + row, factor * target_sum);
      store(rows.weight + row, factor);
    }
  }

  template <class P, class V = typename P::Pack>
  ACTFN_KERNEL_INLINE V compute_output(const auto& block, const P& position) const {
    const RowState<T>& rows = *block.rows;
    const V e = position.load(block.exps);
    V gradient = mul_maybe_subnormal(mul_maybe_subnormal(e, position.load_row_value(rows.scale)),
                                     position.load_row_value(rows.bias));
    if (is_plain()) return gradient;
    const V factor = position.load_row_value(rows.weight);
    gradient = neg_mul_add(own_terms.load_targets(block, position), factor, gradient);
    if constexpr (has_soft_targets) return replace_at_dominant_max(block, position, e, gradient);
    return (factor != 0).select_or_zero(gradient);
  }

 private:
  ACTFN_HOST_INLINE bool is_plain() const { return !own_terms.is_used() && !has_ignored_rows; }
};

}  // namespace actfn::detail

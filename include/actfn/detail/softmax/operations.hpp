// The operations of the softmax family. The engine supplies each row's maximum, shifted exponentials and sums. An
// operation defines:
//   Terms                            the sums that it needs from SumPass, or void;
//   finalize_rows<V>(rows, row)      the coefficients of one register of rows, from their sums;
//   compute_output(block, position)  one pack of its result, from those coefficients.
#pragma once

#include "../math/log.hpp"
#include "passes.hpp"

namespace actfn::detail {

struct OperationDefaults {
  using Terms = void;
  using OwnTerms = void;  // or the type of a member `own_terms` for OperationSumPass, which runs if it is_used()
  static constexpr bool input_is_probabilities = false;  // x is a softmax, and takes the place of the exponentials
  static constexpr bool has_output = true;               // of one value for each element
  static constexpr bool output_reads_exps = true;
  static constexpr bool rereads_x = false;  // after the exponentials are stored
  // If so, RowState::input counts in the maximum, and finalize_rows gets a function for shifted exponentials.
  static constexpr bool has_extra_logit = false;
  static constexpr bool stores_probabilities = false;  // as a second output
  static constexpr bool reads_dy = false;
  static constexpr bool can_accumulate = false;

  // For operands with one value for each row. These call load(read, array) and store(array, operand).
  ACTFN_HOST_INLINE void load_row_operands(auto& /*rows*/, const auto& /*load*/) const {}
  ACTFN_HOST_INLINE void store_row_operands(auto& /*rows*/, const auto& /*store*/) const {}
};

// An operation that inherits compute_output names its base as OutputOperation, so that they share that pass.
template <class Operation>
ACTFN_HOST_INLINE const auto& get_output_operation(const Operation& operation) {
  if constexpr (requires { typename Operation::OutputOperation; }) {
    return static_cast<const typename Operation::OutputOperation&>(operation);
  } else {
    return operation;
  }
}

// Reads rows of an operand with one value for each, for load_row_operands.
template <class S>
struct RowReader {
  const S* operand;

  ACTFN_HOST_INLINE void operator()(std::size_t first_row, std::size_t row_count, ComputeType<S>* values) const {
    copy_converted(operand + first_row, row_count, values);
  }
};

// Returns 1 / exp_sum. A row of -inf has exponentials of 0, and gets 1. In every other row, rounding absorbs the added
// 1. With a maximum instead, Clang may divide first and raise an exception.
template <IsPack V>
ACTFN_KERNEL_INLINE V compute_reciprocal_sum(const V& exp_sum) {
  return 1 / (exp_sum + 1);
}

// y = e / sum e
struct SoftmaxForward : OperationDefaults {
  template <IsPack V, class T>
  ACTFN_KERNEL_INLINE void finalize_rows(RowState<T>& rows, std::size_t row) const {
    store(rows.scale + row, compute_reciprocal_sum(load_exp_sum<V>(rows, row)));
  }
  ACTFN_KERNEL_INLINE auto compute_output(const auto& block, const auto& position) const {
    return mul_maybe_subnormal(position.load(block.exps), position.load_row_value(block.rows->scale));
  }
};

struct LogTerms {
  static constexpr bool input_is_probabilities = false;
  static constexpr bool has_gradient = false;
  // Above this ratio of exp_sum to max_exp, the logarithm exceeds 1/2, and the rounding errors of exp_sum are within
  // its bound. Under 2, the maximum is unique.
  static constexpr double max_dominated_ratio = 1.75;
};

// Returns ln(exp_sum / max_exp), with full relative accuracy near 0. It is 0 for a row of -inf.
template <IsPack V, class T>
ACTFN_KERNEL_INLINE V compute_log_sum(const RowState<T>& rows, std::size_t row) {
  const V sum = load_exp_sum<V>(rows, row);
  const V max_exp = load<V>(rows.max_exp + row);
  const V other_sum = load<V>(rows.other_exp_sum + row);
  const V excess = select(sum < max_exp * LogTerms::max_dominated_ratio, other_sum, sum - max_exp);
  return log1p_nonnegative(excess / (max_exp + 1));
}

// y = (x - max x) / temperature - ln(exp_sum / max_exp)
template <class T>
class LogSoftmaxForward : public OperationDefaults {
 public:
  using Terms = LogTerms;
  static constexpr bool output_reads_exps = false;
  static constexpr bool rereads_x = true;

  ACTFN_HOST_INLINE explicit LogSoftmaxForward(double temperature) : is_halved_(temperature > 1) {
    const SplitTemperature<T> split(temperature);
    downscale_ = static_cast<T>(is_halved_ ? split.downscale / 2 : split.downscale);
    upscale_ = static_cast<T>(split.upscale);
    reciprocal_ = static_cast<T>(1 / split.normalized);
  }

  template <IsPack V>
  ACTFN_KERNEL_INLINE void finalize_rows(RowState<T>& rows, std::size_t row) const {
    const V row_max = load<V>(rows.max + row);
    store(rows.scale + row, select(row_max == -make_infinity<V>(), 0, row_max));
    store(rows.bias + row, compute_log_sum<V>(rows, row));
  }
  template <class P>
  ACTFN_KERNEL_INLINE auto compute_output(const auto& block, const P& position) const {
    using V = typename P::Pack;
    const V x = position.load(block.x);
    const V origin = position.load_row_value(block.rows->scale);
    const V log_sum = position.load_row_value(block.rows->bias);
    if (block.needs_origin) [[unlikely]] {
      return mul_sub(subtract_origin(x, origin, downscale_, upscale_), V(is_halved_ ? 2 * reciprocal_ : reciprocal_),
                     log_sum);
    }
    return mul_sub(x - origin, V(reciprocal_), log_sum);
  }

 private:
  T downscale_;
  T upscale_;
  T reciprocal_;
  bool is_halved_;  // x - max x may overflow where its quotient by a temperature above 1 does not
};

// output = max x + ln(exp_sum / max_exp), for each row
template <class S>
struct LogSumExpForward : OperationDefaults {
  using Terms = LogTerms;
  static constexpr bool has_output = false;

  S* output;

  template <IsPack V, class T>
  ACTFN_KERNEL_INLINE void finalize_rows(RowState<T>& rows, std::size_t row) const {
    store(rows.bias + row, load<V>(rows.max + row) + compute_log_sum<V>(rows, row));
  }
  ACTFN_HOST_INLINE void store_row_operands(auto& rows, const auto& copy) const { copy(rows.bias, output); }
};

// dx = dy y, with one dy for each row
template <class S>
struct LogSumExpBackward : SoftmaxForward {
  static constexpr bool can_accumulate = true;

  const S* dy;

  ACTFN_HOST_INLINE void load_row_operands(auto& rows, const auto& copy) const { copy(RowReader<S>{dy}, rows.input); }
  ACTFN_KERNEL_INLINE auto compute_output(const auto& block, const auto& position) const {
    return mul_maybe_subnormal(SoftmaxForward::compute_output(block, position),
                               position.load_row_value(block.rows->input));
  }
};

// The quantities that both gradients are built from, for one register of rows.
template <IsPack V, class Terms>
struct GradientSums {
  V exp_sum;
  V reciprocal_sum;
  V max_probability;
  V other_probability;  // 1 - max_probability, without cancellation; valid if the row is dominated
  V max_dy;
  V other_dy_sum;
  V exp_threshold;

  template <class T>
  ACTFN_KERNEL_INLINE GradientSums(const RowState<T>& rows, std::size_t row)
      : exp_sum(Terms::input_is_probabilities ? V(1) : load_exp_sum<V>(rows, row)),
        reciprocal_sum(Terms::input_is_probabilities ? V(1) : compute_reciprocal_sum(exp_sum)),
        max_probability(load<V>(rows.max_exp + row) * reciprocal_sum),
        other_probability(mul_maybe_subnormal(load<V>(rows.other_exp_sum + row), reciprocal_sum)),
        max_dy(load<V>(rows.max_dy + row)),
        other_dy_sum(load<V>(rows.other_dy_sum + row)),
        exp_threshold(select(max_probability > 1 / Terms::max_dominated_ratio, load<V>(rows.max_exp + row),
                             make_infinity<V>())) {}
};

template <IsPack V>
ACTFN_KERNEL_INLINE V replace_at_dominant_max(const auto& block, const auto& position, const V& e, const V& gradient) {
  if (!block.has_dominated_row) return gradient;
  return select(e >= position.load_row_value(block.rows->exp_threshold),
                position.load_row_value(block.rows->max_gradient), gradient);
}

template <bool from_probabilities>
struct GradientTerms {
  static constexpr bool has_gradient = true;
  static constexpr bool input_is_probabilities = from_probabilities;
  // Above this ratio of exp_sum to max_exp, 1 - max_probability amplifies rounding errors by less than 2.4. Under 2,
  // the maximum is unique.
  static constexpr double max_dominated_ratio = 1.75;
};

template <class T, bool from_output>
struct SoftmaxGradientTerms : GradientTerms<from_output> {
  // Scales max_exp into [0.49, 1), so that the sum of the terms overflows only if that of |dy| does.
  static constexpr T exp_factor = from_output ? 1 : static_cast<T>(0.703125 * pow2<double, -max_exp_log2<T>>);

  template <IsPack V>
  ACTFN_KERNEL_INLINE static V compute_term(const V& e, const V& dy) {
    return mul_maybe_subnormal(from_output ? e : mul_maybe_subnormal(e, V(exp_factor)), dy);
  }
};

// dx = y (dy - sum y dy) / temperature. At a dominant maximum the difference cancels, and is computed as
// dy (1 - y) - (the sum over the other elements).
template <class S, bool from_output>
struct SoftmaxBackward : OperationDefaults {
  using T = ComputeType<S>;
  using Terms = SoftmaxGradientTerms<T, from_output>;
  static constexpr bool input_is_probabilities = from_output;
  static constexpr bool reads_dy = true;
  static constexpr bool can_accumulate = !from_output;

  TemperatureDivisor<T> temperature;

  ACTFN_HOST_INLINE explicit SoftmaxBackward(double value) : temperature(value) {}

  template <IsPack V>
  ACTFN_KERNEL_INLINE void finalize_rows(RowState<T>& rows, std::size_t row) const {
    const GradientSums<V, Terms> sums(rows, row);
    const V other_mean = sums.other_dy_sum * (sums.reciprocal_sum * (1 / Terms::exp_factor));
    // The output halves dy and the mean, whose difference may otherwise overflow.
    store(rows.scale + row, sums.reciprocal_sum * 2);
    store(rows.bias + row, mul_add(sums.max_probability * 0.5, sums.max_dy, other_mean * 0.5));
    V min_dominant_exp = sums.exp_threshold;
    if constexpr (from_output) {
      // The sum over the other elements stands for 1 - y only if y sums to 1, within its rounding errors.
      constexpr double tolerance = Is16Bit<S> ? 0x1p-7 : 0x1p5 / pow2<double, FloatTraits<T>::mantissa_bits>;
      const auto is_normalized = abs(sums.max_probability + sums.other_probability - 1) < tolerance;
      min_dominant_exp = select(is_normalized, min_dominant_exp, make_infinity<V>());
    }
    store(rows.exp_threshold + row, min_dominant_exp);
    store(rows.max_gradient + row, sums.max_probability * mul_sub(sums.max_dy, sums.other_probability, other_mean));
  }
  template <class P>
  ACTFN_KERNEL_INLINE auto compute_output(const auto& block, const P& position) const {
    using V = typename P::Pack;
    const RowState<T>& rows = *block.rows;
    const V e = from_output ? position.load(block.logits) : position.load(block.exps);
    const V gradient =
        mul_maybe_subnormal(mul_maybe_subnormal(e, position.load_row_value(rows.scale)),
                            mul_sub(position.load(block.dy), V(0.5), position.load_row_value(rows.bias)));
    return temperature.divide(replace_at_dominant_max(block, position, e, gradient));
  }
};

struct LogSoftmaxGradientTerms : GradientTerms<false> {
  template <IsPack V>
  ACTFN_KERNEL_INLINE static V compute_term(const V& /*e*/, const V& dy) {
    return dy;
  }
};

// dx = (dy - y sum dy) / temperature, where y is the softmax. At a dominant maximum the difference cancels, and is
// computed as dy (1 - y) - y (the sum over the other elements).
template <class T>
struct LogSoftmaxBackward : OperationDefaults {
  using Terms = LogSoftmaxGradientTerms;
  static constexpr bool reads_dy = true;
  static constexpr bool can_accumulate = true;

  TemperatureDivisor<T> temperature;

  ACTFN_HOST_INLINE explicit LogSoftmaxBackward(double value) : temperature(value) {}

  template <IsPack V>
  ACTFN_KERNEL_INLINE void finalize_rows(RowState<T>& rows, std::size_t row) const {
    const GradientSums<V, Terms> sums(rows, row);
    store(rows.scale + row, sums.reciprocal_sum);
    store(rows.bias + row, sums.other_dy_sum + sums.max_dy);
    // In a row of -inf, every element reaches the threshold of 0, and max_gradient is 0.
    store(rows.exp_threshold + row, select(sums.exp_sum == 0, 0, sums.exp_threshold));
    store(rows.max_gradient + row,
          mul_sub(sums.max_dy, sums.other_probability, sums.max_probability * sums.other_dy_sum));
  }
  template <class P>
  ACTFN_KERNEL_INLINE auto compute_output(const auto& block, const P& position) const {
    using V = typename P::Pack;
    const RowState<T>& rows = *block.rows;
    const V e = position.load(block.exps);
    const V gradient = neg_mul_add(mul_maybe_subnormal(e, position.load_row_value(rows.scale)),
                                   position.load_row_value(rows.bias), position.load(block.dy));
    return temperature.divide(replace_at_dominant_max(block, position, e, gradient));
  }
};

}  // namespace actfn::detail

// Softmax of one row that is split into shards, as across the ranks of a vocabulary-parallel layer. Compute the
// statistics of each shard, merge them in any order, and finish each shard with the merged statistics.
#pragma once

#include "detail/elementwise/loop.hpp"
#include "softmax.hpp"

namespace actfn {

// Trivially copyable, so that it can be sent as bytes. The default value describes an empty shard.
struct SoftmaxStatistics {
  long double sum = 0;  // of e^((x - row_max) / temperature), with extra precision for many merges; 0 if all are -inf
  double row_max = 0;
  double temperature = 1;
};

namespace detail {

template <class T>
struct ShardSums {
  T row_max;
  T exponent;  // k of shifted_exp.hpp
  T exp_sum;
};

template <class T>
struct ShardStatisticsOperation : OperationDefaults {
  static constexpr bool has_output = false;

  ShardSums<T>* sums;

  template <IsPack V>
  ACTFN_KERNEL_INLINE void finalize_rows(RowState<T>& rows, std::size_t row) const {
    store(rows.bias + row, load<V>(rows.exp_offset + row) - Exp2Method<V>::shift);
    store(rows.scale + row, load_exp_sum<V>(rows, row));
  }
  ACTFN_HOST_INLINE void store_row_operands(auto& rows, const auto& /*copy*/) const {
    *sums = {rows.max[0], rows.bias[0], rows.scale[0]};
  }
};

// A row's shift as scalars, with an integer exponent, which is valid on every back end.
template <class T>
struct ShardShift {
  LogitScale<T> scale;
  T origin;
  T reduced_max;
  T exponent;

  ACTFN_HOST_INLINE ShardShift(T row_max, double temperature) : scale(temperature) {
    const RowShift<ScalarPack<T>> shift(row_max, scale);
    origin = to_scalar(shift.origin);
    reduced_max = to_scalar(shift.reduced_max);
    exponent = to_scalar(shift.offset - Exp2Method<ScalarPack<T>>::shift);
  }

  // Returns 1 / the exact shifted exponential of the maximum, for the exponent k.
  ACTFN_HOST_INLINE long double compute_reciprocal_max_exp(T k) const {
    using Double = ScalarPack<double>;
    const Double fraction = subtract_from_product(reduced_max, scale.log2_scale_high, max_exp_log2<T> - Double(k)) +
                            Double(reduced_max) * scale.log2_scale_low;
    return ACTFN_LIBM(exp2l)(-static_cast<long double>(to_scalar(fraction))) *
           static_cast<long double>(pow2<double, -max_exp_log2<T>>);
  }
};

template <class T>
struct FinishShard {
  ShardShift<T> shift;
  T reciprocal_sum;

  template <IsPack V>
  ACTFN_KERNEL_INLINE V operator()(const V& x) const {
    const V offset = V(shift.exponent) + Exp2Method<V>::shift;
    const V logit = shift.origin != 0 || shift.scale.is_extreme
                        ? subtract_origin(x, V(shift.origin), shift.scale.downscale, shift.scale.upscale)
                        : x;
    const V e = compute_shifted_exp(logit, offset, compute_min_input(offset, shift.scale), shift.scale);
    return min_propagate_nan(mul_maybe_subnormal(e, V(reciprocal_sum)), V(1));  // reciprocal_sum may be rounded up
  }
};

}  // namespace detail

template <class FixedElement = void>
class ShardedSoftmax {
  static constexpr const char* name = "sharded_softmax";

 public:
  ACTFN_INLINE constexpr ShardedSoftmax() : ShardedSoftmax(1) {}
  ACTFN_INLINE constexpr explicit ShardedSoftmax(double temperature) : temperature_(name, temperature) {}

  ACTFN_INLINE constexpr double temperature() const noexcept { return temperature_.get_value(); }

  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE SoftmaxStatistics statistics(X&& shard) const {
    using T = detail::ComputeType<S>;
    const auto x = detail::make_input(shard, "shard");
    detail::require_contiguous({name, ".statistics"}, x);
    const double temperature = temperature_.template get_rounded<S>(name);
    detail::ShardSums<T> sums{};
    detail::run_softmax_engine<detail::EngineOptions{.has_columns = false}>(
        detail::SerialExecutor{}, detail::make_row_problem<S>(1, x.size(), temperature, {x}),
        detail::ShardStatisticsOperation<T>{{}, &sums});
    const detail::ShardShift<T> shift(sums.row_max, temperature);
    return {static_cast<long double>(sums.exp_sum) * shift.compute_reciprocal_max_exp(sums.exponent),
            static_cast<double>(sums.row_max), temperature};
  }

  ACTFN_HOST_INLINE static SoftmaxStatistics merge(const SoftmaxStatistics& a, const SoftmaxStatistics& b) {
    if (a.sum == 0 || b.sum == 0) return a.sum == 0 ? b : a;
    if (a.temperature != b.temperature) {
      detail::throw_invalid_argument({name, ".merge"}, "a.temperature is %g, but b.temperature is %g", a.temperature,
                                     b.temperature);
    }
    const SoftmaxStatistics& high = a.row_max < b.row_max ? b : a;
    const SoftmaxStatistics& low = a.row_max < b.row_max ? a : b;
    const auto half_difference = static_cast<long double>(low.row_max) / 2 - static_cast<long double>(high.row_max) / 2;
    const long double exponent =
        a.row_max == b.row_max ? 0 : half_difference / static_cast<long double>(a.temperature) * 2;
    constexpr long double min_exponent = -200;  // the term is negligible, and an underflow in expl would set errno
    return {high.sum + low.sum * (exponent < min_exponent ? 0 : ACTFN_LIBM(expl)(exponent)), high.row_max,
            high.temperature};
  }

  // y = this shard's part of the softmax of the row whose statistics are `merged`.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void finish(X&& shard, const SoftmaxStatistics& merged, detail::OutputOf<S> auto&& y) const {
    using T = detail::ComputeType<S>;
    constexpr detail::CallName call{name, ".finish"};
    const double temperature = temperature_.template get_rounded<S>(name);
    if (merged.sum != 0 && merged.temperature != temperature) {
      detail::throw_invalid_argument(call, "merged.temperature is %g, expected %g", merged.temperature, temperature);
    }
    const detail::ShardShift<T> shift(static_cast<T>(merged.row_max), temperature);
    const auto reciprocal_sum =
        static_cast<T>(merged.sum == 0 ? 0 : shift.compute_reciprocal_max_exp(shift.exponent) / merged.sum);
    const auto input = detail::make_input(shard, "shard");
    const auto output = detail::make_output(y, "y");
    detail::map_views<detail::Precision::full>(call, detail::get_executor(shard),
                                               detail::FinishShard<T>{shift, reciprocal_sum}, input, output);
  }

  // The same calls, with `finish` on several threads; see parallel.hpp.
  ACTFN_HOST_INLINE auto on(const auto& threads) const { return threads.bind(*this); }

 private:
  detail::TemperatureParameter temperature_;
};
ACTFN_HIDDEN inline constexpr ShardedSoftmax<> sharded_softmax{};

}  // namespace actfn

// The loss of a sigmoid output, from its logit: -t ln sigmoid(x) - (1 - t) ln sigmoid(-x) for a target t in [0, 1].
// Its gradient is sigmoid(x) - t. For t = 0 or 1, both keep their relative accuracy for any x.
#pragma once

#include "activation.hpp"
#include "detail/tensor/partitioned_sum.hpp"

namespace actfn {
namespace detail {

template <IsPack V>
struct BinaryCrossEntropyTerms {
  V loss;
  V gradient;

  ACTFN_KERNEL_INLINE BinaryCrossEntropyTerms(const V& x, const V& target) {
    const auto is_positive = x > 0;
    const V other_target = select(is_positive, 1 - target, target);  // the target's weight on the less probable class
    const SoftplusTail<V> tail(x);
    loss = tail.multiply_add(OptionalFactor{}, other_target * (other_target != 0).select_or_zero(abs(x)));
    const auto& e = tail.exp;
    const V other_probability = e.apply_tail(e.denominator / mul_add(e.scale * 0.5, e.numerator, e.denominator));
    gradient = bit_xor(other_probability - other_target, is_positive.select_or_zero(-V(0)));
  }
};

// This many losses, each divided by that count, are added in the compute type. The sum then cannot overflow.
inline constexpr std::size_t loss_group_size = 8;

// Adds each loss to a partial sum, and returns that with the gradient, if there is an upstream one.
struct SumBinaryLoss {
  template <IsPack V, class... Accumulated>
  ACTFN_KERNEL_INLINE PackPair<V> operator()(const V& sum, const V& upstream, const V& x, const V& target,
                                             const Accumulated&... accumulated) const {
    const BinaryCrossEntropyTerms<V> terms(x, target);
    return {(mul_maybe_subnormal(terms.gradient, upstream) + ... + accumulated),
            mul_add(terms.loss, 1.0 / loss_group_size, sum)};
  }
  template <IsPack V>
  ACTFN_KERNEL_INLINE V operator()(const V& sum, const V& x, const V& target) const {
    return mul_add(BinaryCrossEntropyTerms<V>(x, target).loss, 1.0 / loss_group_size, sum);
  }
};

// Returns the loss, or its gradient if there is an upstream one.
struct BinaryLossOrGradient {
  template <IsPack V>
  ACTFN_KERNEL_INLINE V operator()(const V& x, const V& target) const {
    return BinaryCrossEntropyTerms<V>(x, target).loss;
  }
  template <IsPack V, class... Accumulated>
  ACTFN_KERNEL_INLINE V operator()(const V& x, const V& target, const V& upstream,
                                   const Accumulated&... accumulated) const {
    return (mul_maybe_subnormal(BinaryCrossEntropyTerms<V>(x, target).gradient, upstream) + ... + accumulated);
  }
};

}  // namespace detail

template <class FixedElement = void>
class BinaryCrossEntropy : public detail::InvalidCalls {
  static constexpr const char* name = "binary_cross_entropy";

 public:
  using InvalidCalls::operator();
  using InvalidCalls::backward;
  using InvalidCalls::backward_add;

  BinaryCrossEntropy() = default;
  ACTFN_INLINE constexpr explicit BinaryCrossEntropy(Reduction reduction) : reduction_(reduction) {}

  ACTFN_INLINE constexpr Reduction reduction() const noexcept { return reduction_; }

  // Returns the reduced loss.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE double operator()(X&& logits, detail::InputOf<S> auto&& targets) const {
    return reduce<S>("", logits, targets);
  }

  // Also stores its gradient with respect to the logits.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE double operator()(X&& logits, detail::InputOf<S> auto&& targets,
                                      detail::OutputOf<S> auto&& gradient) const {
    return reduce<S>("", logits, targets, detail::make_output(gradient, "gradient"));
  }

  // Adds that gradient to `gradient`.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE double backward_add(X&& logits, detail::InputOf<S> auto&& targets,
                                        detail::OutputOf<S> auto&& gradient) const {
    const auto sum = detail::make_output(gradient, "gradient");
    return reduce<S>(".backward_add", logits, targets, sum.as_input(), sum);
  }

  // Stores the loss of each element.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void compute_losses(X&& logits, detail::InputOf<S> auto&& targets,
                                        detail::OutputOf<S> auto&& losses) const {
    map(".compute_losses", logits, targets, detail::make_output(losses, "losses"));
  }

  // dlogits = the gradient, given one with respect to each element's loss.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void backward(X&& logits, detail::InputOf<S> auto&& targets, detail::InputOf<S> auto&& dlosses,
                                  detail::OutputOf<S> auto&& dlogits) const {
    map(".backward", logits, targets, detail::make_input(dlosses, "dlosses"), detail::make_output(dlogits, "dlogits"));
  }

  // dlogits += that gradient.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void backward_add(X&& logits, detail::InputOf<S> auto&& targets, detail::InputOf<S> auto&& dlosses,
                                      detail::OutputOf<S> auto&& dlogits) const {
    const auto sum = detail::make_output(dlogits, "dlogits");
    map(".backward_add", logits, targets, detail::make_input(dlosses, "dlosses"), sum.as_input(), sum);
  }

  // The same calls on several threads; see parallel.hpp.
  ACTFN_HOST_INLINE auto on(const auto& threads) const { return threads.bind(*this); }

 private:
  ACTFN_HOST_INLINE static void map(const char* method, auto& logits, auto& targets, const auto&... others) {
    detail::map_views<detail::Precision::full>({name, method}, detail::get_executor(logits),
                                               detail::BinaryLossOrGradient{}, detail::make_input(logits, "logits"),
                                               detail::make_input(targets, "targets"), others...);
  }

  // The losses of a group of blocks are summed by their position in the block, and then in double.
  template <class S, class... Gradient>
  ACTFN_HOST_INLINE double reduce(const char* method, auto& logits, auto& target_array,
                                  const Gradient&... gradient) const {
    using T = detail::ComputeType<S>;
    constexpr std::size_t block_size = detail::tuning::loss_block_elements;
    constexpr std::size_t group_size = detail::loss_group_size * block_size;
    const auto x = detail::make_input(logits, "logits");
    const auto targets = detail::make_input(target_array, "targets");
    detail::require_matching({name, method}, x, targets, gradient...);
    const double factor = reduction_ == Reduction::mean && x.size() != 0 ? 1 / static_cast<double>(x.size()) : 1;

    const auto sum_group = [&](std::size_t begin) ACTFN_LAMBDA {
      alignas(detail::cache_line_bytes) T sums[block_size] = {};
      const auto process_run = [&](std::size_t offset, std::size_t size, auto... operands) ACTFN_LAMBDA {
        const T* const old_sums = sums + offset;
        if constexpr (sizeof...(Gradient) == 0) {
          detail::map_block<T>(detail::SumBinaryLoss{}, size, old_sums, operands..., sums + offset);
        } else {
          detail::map_block<T>(detail::SumBinaryLoss{}, size, old_sums,
                               detail::ConstantInput<T>{static_cast<T>(factor)}, operands..., sums + offset);
        }
      };
      const std::size_t end = detail::min_size(begin + group_size, x.size());
      for (std::size_t i = begin; i < end; i += block_size)
        detail::for_each_run(i, detail::min_size(i + block_size, end), process_run, x, targets, gradient...);
      double totals[4] = {};
      for (std::size_t i = 0; i < detail::min_size(end - begin, block_size); i += 4) {
        ACTFN_UNROLL
        for (std::size_t k = 0; k < 4; ++k) totals[k] += static_cast<double>(sums[i + k]) * factor;
      }
      return (totals[0] + totals[1] + totals[2] + totals[3]) * detail::loss_group_size;
    };
    return detail::sum_partitions(detail::get_executor(logits), detail::divide_round_up(x.size(), group_size),
                                  group_size, [&](std::size_t begin, std::size_t end) ACTFN_LAMBDA {
                                    double total = 0;
                                    for (std::size_t group = begin; group < end; ++group)
                                      total += detail::call_noinline(sum_group, group * group_size);
                                    return total;
                                  });
  }

  Reduction reduction_ = Reduction::mean;
};
ACTFN_HIDDEN inline constexpr BinaryCrossEntropy<> binary_cross_entropy{};

}  // namespace actfn

// Softmax cross-entropy from logits, with PyTorch's definitions. For a class index, the loss of a row is
// -log_softmax(logits)[target], and its gradient is softmax(logits) minus 1 at the target. Both keep their relative
// accuracy at a dominant logit.
#pragma once

#include "detail/softmax/cross_entropy_call.hpp"
#include "softmax.hpp"

namespace actfn {

struct CrossEntropyOptions {
  Reduction reduction = Reduction::mean;
  detail::Optional<long long> ignore_index = {};  // a row with this target has a loss and a gradient of 0
  double label_smoothing = 0;                     // the fraction of each target that is distributed uniformly
};

// A factor for each class. The mean of losses with class indices divides by the sum of their weights.
template <class E>
struct ClassWeights {
  std::span<const E> values;
};
template <detail::Contiguous R>
ClassWeights(R&&) -> ClassWeights<detail::ArgumentElement<R>>;

namespace detail {

template <class R>
concept ClassIndices = std::integral<ArgumentElement<const R>>;
template <class R, class S>
concept TargetsFor = ClassIndices<R> || InputOf<const R, S>;
template <class O, class X>
concept LossArgument = AxisFor<O, X> || std::same_as<O, ClassWeights<ArgumentElement<X>>>;
// One gradient for each loss, or one number for the reduced loss.
template <class R, class S>
concept UpstreamGradient = InputOf<const R, S> || Number<R>;

template <class O>
struct IsClassWeights : std::false_type {};
template <class E>
struct IsClassWeights<ClassWeights<E>> : std::true_type {};

}  // namespace detail

// `targets` has a class index for each row, or a probability for each logit. After its arrays, each call takes
// ClassWeights and the Axis of the classes, both optional, and returns the reduced loss.
template <class FixedElement = void>
class CrossEntropy : public detail::InvalidCalls {
  static constexpr const char* name = "cross_entropy";

 public:
  using InvalidCalls::operator();
  using InvalidCalls::backward;
  using InvalidCalls::backward_add;

  CrossEntropy() = default;
  ACTFN_INLINE constexpr explicit CrossEntropy(Reduction reduction) : options_{reduction} {}
  ACTFN_INLINE constexpr explicit CrossEntropy(const CrossEntropyOptions& options) : options_(options) {
    if (!detail::is_finite(options.label_smoothing) || options.label_smoothing < 0 || options.label_smoothing > 1) {
      detail::throw_invalid_argument({name}, "label_smoothing is %g, expected a value in [0, 1]",
                                     options.label_smoothing);
    }
  }

  ACTFN_INLINE constexpr Reduction reduction() const noexcept { return options_.reduction; }
  ACTFN_INLINE constexpr detail::Optional<long long> ignore_index() const noexcept { return options_.ignore_index; }
  ACTFN_INLINE constexpr double label_smoothing() const noexcept { return options_.label_smoothing; }

  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE double operator()(X&& logits, const detail::TargetsFor<S> auto& targets,
                                      const detail::LossArgument<X> auto&... optional) const {
    return make_call<S>("", logits, targets, 1, optional...)();
  }

  // Also stores the gradient with respect to the logits.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE double operator()(X&& logits, const detail::TargetsFor<S> auto& targets,
                                      detail::OutputOf<S> auto&& gradient,
                                      const detail::LossArgument<X> auto&... optional) const {
    return make_call<S>("", logits, targets, 1, optional...)(detail::make_output(gradient, "gradient"));
  }

  // Also stores the softmax of the logits.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE double operator()(X&& logits, const detail::ClassIndices auto& targets,
                                      detail::OutputOf<S> auto&& gradient, detail::OutputOf<S> auto&& probabilities,
                                      const detail::LossArgument<X> auto&... optional) const {
    return make_call<S>("", logits, targets, 1, optional...)(detail::make_output(gradient, "gradient"),
                                                             detail::make_output(probabilities, "probabilities"));
  }

  // Stores the loss of each row, before the reduction.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE double compute_row_losses(X&& logits, const detail::TargetsFor<S> auto& targets,
                                              detail::OutputOf<S> auto&& losses,
                                              const detail::LossArgument<X> auto&... optional) const {
    return make_call<S>(".compute_row_losses", logits, targets, detail::make_output(losses, "losses"), optional...)();
  }

  // dlogits = the gradient, given one with respect to each row's loss, or a number for the reduced loss.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE double backward(X&& logits, const detail::TargetsFor<S> auto& targets,
                                    const detail::UpstreamGradient<S> auto& dlosses, detail::OutputOf<S> auto&& dlogits,
                                    const detail::LossArgument<X> auto&... optional) const {
    return make_call<S>(".backward", logits, targets, make_upstream(dlosses),
                        optional...)(detail::make_output(dlogits, "dlogits"));
  }

  // dlogits += that gradient. Without dlosses, it is that of the reduced loss.
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE double backward_add(X&& logits, const detail::TargetsFor<S> auto& targets,
                                        const detail::UpstreamGradient<S> auto& dlosses,
                                        detail::OutputOf<S> auto&& dlogits,
                                        const detail::LossArgument<X> auto&... optional) const {
    return make_call<S, true>(".backward_add", logits, targets, make_upstream(dlosses),
                              optional...)(detail::make_output(dlogits, "dlogits"));
  }
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE double backward_add(X&& logits, const detail::TargetsFor<S> auto& targets,
                                        detail::OutputOf<S> auto&& gradient,
                                        const detail::LossArgument<X> auto&... optional) const {
    return make_call<S, true>(".backward_add", logits, targets, 1,
                              optional...)(detail::make_output(gradient, "gradient"));
  }

  // The same calls on several threads; see parallel.hpp.
  ACTFN_HOST_INLINE auto on(const auto& threads) const { return threads.bind(*this); }

 private:
  template <class R>
  ACTFN_HOST_INLINE static auto make_upstream(const R& dlosses) {
    if constexpr (detail::Number<R>) {
      return dlosses;
    } else {
      return detail::make_input(dlosses, "dlosses");
    }
  }

  // Returns a function of the output views. `row_operand` is the view of the losses or of their gradients, or a number.
  template <class S, bool accumulates = false, class RowOperand, class... O>
  ACTFN_HOST_INLINE auto make_call(const char* method, auto& logits, const auto& target_array,
                                   const RowOperand& row_operand, const O&... optional) const {
    return [&, method](const auto&... outputs) ACTFN_LAMBDA {
      const detail::CallName call_name{name, method};
      constexpr detail::NoAxis no_axis;
      const auto& axis = detail::find_argument<detail::IsAxis>(optional..., no_axis);
      const auto x = detail::make_input(logits, "logits");
      const auto targets = detail::make_input(target_array, "targets");
      detail::CrossEntropyCall<S, detail::ArgumentElement<decltype(target_array)>, sizeof...(outputs)> call{
          get_extents(call_name, axis, x, targets, outputs...), x, targets, {outputs...}, accumulates};
      call.ignore_index = options_.ignore_index;
      call.label_smoothing = options_.label_smoothing;

      detail::View<const S> weights{};
      if constexpr (detail::match_count<detail::IsClassWeights, O...> != 0) {
        weights =
            detail::make_input(detail::find_argument<detail::IsClassWeights>(optional...).values, "class_weights");
        if (weights.size() != call.extents.length && call.extents.get_row_count() != 0) {
          detail::throw_invalid_argument(call_name, "class_weights.size() is %zu, expected class_count = %zu",
                                         weights.size(), call.extents.length);
        }
        (detail::require_disjoint(call_name, weights, outputs), ...);
        call.class_weights = weights.data;
      }
      const double weight_sum = validate_targets(call_name, call);
      call.gradient_factor = call.loss_factor = reduction() == Reduction::sum ? 1
                                                : weight_sum == 0             ? 0
                                                                              : 1 / weight_sum;
      if constexpr (detail::Number<RowOperand>) {
        call.gradient_factor *= static_cast<double>(row_operand);
      } else {
        detail::require_row_values(call_name, row_operand, call.extents, axis, detail::find_mdspan(x, outputs...));
        const auto require_disjoint_from = [&](const auto&... views) ACTFN_LAMBDA {
          (detail::require_disjoint(call_name, row_operand, views), ...);
        };
        require_disjoint_from(x, targets, weights, outputs...);
        if constexpr (sizeof...(outputs) == 0) {
          call.losses = row_operand.data;
        } else {
          call.dlosses = row_operand.data;
        }
      }
      return call.run(detail::get_executor(logits));
    };
  }

  template <class A, class X, class Targets, class... Outputs>
  ACTFN_HOST_INLINE static detail::Extents get_extents(detail::CallName call, const A& axis, const X& x,
                                                       const Targets& targets, const Outputs&... outputs) {
    if constexpr (!std::integral<std::remove_cvref_t<decltype(*targets.data)>>) {
      return detail::get_row_extents(call, axis, x, targets, outputs...);
    } else {
      detail::Extents extents = detail::get_row_extents(call, axis, x, outputs...);
      if constexpr (!detail::has_many_rows<A, X, Outputs...>) {
        const std::size_t class_count = targets.size() == 0 ? 0 : x.size() / targets.size();
        if (targets.size() * class_count != x.size()) {
          detail::throw_invalid_argument(call,
                                         "logits.size() is %zu, expected one row for each of targets.size() = %zu",
                                         x.size(), targets.size());
        }
        extents = {targets.size(), class_count, 1, class_count};
      }
      detail::require_row_values(call, targets, extents, axis, detail::find_mdspan(x, outputs...));
      (detail::require_disjoint(call, outputs, targets), ...);
      return extents;
    }
  }

  // Returns the divisor of the mean.
  template <class Call>
  ACTFN_HOST_INLINE static double validate_targets([[maybe_unused]] detail::CallName call_name, const Call& call) {
    std::size_t row_count = call.extents.get_row_count();
    if constexpr (!Call::has_soft_targets) {
      using Sum = detail::CompensatedSum<detail::ScalarPack<double>>;
      Sum weight_sum{0, 0};
      for (std::size_t row = 0; row < call.targets.size(); ++row) {
        if (call.is_ignored(row)) {
          --row_count;
        } else if (static_cast<unsigned long long>(call.targets.data[row]) >= call.extents.length) {
          detail::throw_invalid_argument(call_name, "targets[%zu] is %lld, expected a value in [0, %zu)", row,
                                         static_cast<long long>(call.targets.data[row]), call.extents.length);
        } else if (call.class_weights != nullptr) {
          weight_sum = weight_sum + Sum{static_cast<double>(call.get_class_weight(row)), 0};
        }
      }
      if (call.class_weights != nullptr) return detail::to_scalar(weight_sum.high + weight_sum.low);
    }
    return static_cast<double>(row_count);
  }

  CrossEntropyOptions options_;
};
ACTFN_HIDDEN inline constexpr CrossEntropy<> cross_entropy{};

}  // namespace actfn

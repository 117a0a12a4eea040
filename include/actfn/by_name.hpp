// Activations selected by the name that a model file gives them. If the name is known only at run time, each kind of
// call compiles the kernels of all functions, which is why actfn.hpp does not include this header.
#pragma once

#include <string_view>

#include "actfn.hpp"
#include "detail/base/function_lookup.hpp"
#include "detail/base/optional.hpp"

namespace actfn {

using OptionalParameter = detail::Optional<double>;

// `alpha` is the first parameter of the functor's constructor and `beta` the second, except that one named beta is
// `beta`.
struct Options {
  Tier tier = Tier::accurate;  // ignored by a function that has no fast tier
  OptionalParameter alpha = {};
  OptionalParameter beta = {};
};

namespace detail {

struct FunctionSelection {
  FunctionId id;
  Tier tier;
  double alpha;
  double beta;

  ACTFN_HOST_INLINE constexpr const char* get_name() const { return function_table[static_cast<int>(id)].name; }
  ACTFN_HOST_INLINE constexpr bool is_elementwise() const { return id < FunctionId::softmax; }
};

template <class Functor, FunctionId id>
ACTFN_HOST_INLINE constexpr Functor make_functor([[maybe_unused]] const FunctionSelection& selection) {
  constexpr bool has_alpha = function_table[static_cast<int>(id)].alpha.usage != ParameterRule::Usage::absent;
  constexpr bool has_beta = function_table[static_cast<int>(id)].beta.usage != ParameterRule::Usage::absent;
  if constexpr (has_alpha && has_beta) {
    return Functor(selection.alpha, selection.beta);
  } else if constexpr (has_alpha || has_beta) {
    return Functor(has_alpha ? selection.alpha : selection.beta);
  } else {
    return Functor();
  }
}

// The inverse of make_functor.
template <FunctionId id, Tier tier, class Formula>
ACTFN_HOST_INLINE constexpr FunctionSelection make_selection([[maybe_unused]] const Formula& formula) {
  if constexpr (std::is_empty_v<Formula>) {
    return {id, tier, 0, 0};
  } else if constexpr (sizeof formula == sizeof(double)) {
    const auto [parameter] = formula;
    return {id, tier, parameter, parameter};
  } else {
    const auto [alpha, beta] = formula;
    return {id, tier, alpha, beta};
  }
}

#define ACTFN_DESCRIBE(object, functor, ...)                                                                       \
  template <class T, Tier tier>                                                                                    \
  ACTFN_HOST_INLINE constexpr FunctionSelection describe_functor(const Activation<functor##Formula, T, tier>& f) { \
    return make_selection<FunctionId::object, tier>(f.get_formula());                                              \
  }
ACTFN_FOR_EACH_FUNCTION(ACTFN_DESCRIBE)
#undef ACTFN_DESCRIBE

#define ACTFN_DESCRIBE(object, functor, ...)                      \
  template <class T, Tier tier>                                   \
  ACTFN_HOST_INLINE constexpr FunctionSelection describe_functor( \
      const SoftmaxFunctor<functor##Definition, T, tier>& f) {    \
    return {FunctionId::object, tier, f.temperature(), 0};        \
  }
ACTFN_FOR_EACH_ROW_FUNCTION(ACTFN_DESCRIBE)
#undef ACTFN_DESCRIBE

#define ACTFN_VISIT_ACCURATE_ONLY(object, functor) \
  return visit_functor<functor<>, FunctionId::object>(selection, visitor)
#define ACTFN_VISIT_HAS_FAST_TIER(object, functor)                                                                 \
  if (selection.tier == Tier::fast) return visit_functor<fast::functor<>, FunctionId::object>(selection, visitor); \
  ACTFN_VISIT_ACCURATE_ONLY(object, functor)
#define ACTFN_VISIT(object, functor, tiers, ...) \
  case FunctionId::object:                       \
    ACTFN_VISIT_##tiers(object, functor);

namespace {

// Not forced inline: in an unoptimised build, the caller's frame would hold the variables of all functors' calls.
template <class Functor, FunctionId id, class Visitor>
constexpr auto visit_functor(const FunctionSelection& selection, const Visitor& visitor) {
  return visitor(make_functor<Functor, id>(selection));
}

// Returns visitor(functor) for the selected elementwise functor.
template <class Visitor>
constexpr auto visit_elementwise(const FunctionSelection& selection, const Visitor& visitor) {
  switch (selection.id) {
    ACTFN_FOR_EACH_FUNCTION(ACTFN_VISIT)
    default:
      throw_invalid_argument({"by_name"},
                             "name is \"%s\", which works on rows, but this call needs an elementwise function",
                             selection.get_name());
  }
}

template <class Visitor>
constexpr auto visit_row_function(const FunctionSelection& selection, const Visitor& visitor) {
  switch (selection.id) {
    default:
      ACTFN_FOR_EACH_ROW_FUNCTION(ACTFN_VISIT)
  }
}

constexpr double resolve_parameter(const FunctionInfo& function, const char* parameter, ParameterRule rule,
                                   OptionalParameter option) {
  using enum ParameterRule::Usage;
  if (option.has_value && (rule.usage == absent || rule.usage == fixed)) {
    throw_invalid_argument({"by_name"}, "%s is %g, but %s has no such parameter", parameter, option.value,
                           function.name);
  }
  if (!option.has_value && rule.usage == required) {
    throw_invalid_argument({"by_name"}, "%s is missing, and %s has no default for it that all frameworks share",
                           parameter, function.name);
  }
  return option.has_value ? option.value : rule.value;
}

}  // namespace

#undef ACTFN_VISIT_ACCURATE_ONLY
#undef ACTFN_VISIT_HAS_FAST_TIER
#undef ACTFN_VISIT

// The test is inlined, so the compiler discards the softmax kernels if the name is a constant.
template <class Visitor>
ACTFN_HOST_INLINE constexpr auto visit_function(const FunctionSelection& selection, const Visitor& visitor) {
  return selection.is_elementwise() ? visit_elementwise(selection, visitor) : visit_row_function(selection, visitor);
}

template <class F>
concept HasBackwardFromOutput = requires(const F f, std::span<float> x) { f.backward_from_output(x, x, x); };

}  // namespace detail

// Has the calls of any other activation, and selects the kernel once for each span.
class AnyActivation : public detail::RuntimeActivationTag {
 public:
  using InvalidCalls::operator();
  using InvalidCalls::backward;
  using InvalidCalls::backward_add;
  using InvalidCalls::derivative;

  // From one of the library's functors, with its parameters and tier.
  template <class F>
    requires requires(const F f) { detail::describe_functor(f); }
  ACTFN_HOST_INLINE constexpr AnyActivation(const F& f) : selection_(detail::describe_functor(f)) {}
  ACTFN_HOST_INLINE constexpr AnyActivation() : AnyActivation(linear) {}
  ACTFN_HOST_INLINE constexpr explicit AnyActivation(std::string_view name, const Options& options = {})
      : AnyActivation(detail::find_function_by_name(name.data(), name.size()), options) {}

  // Returns visitor(functor) for the selected functor. Throws for softmax and log_softmax.
  ACTFN_HOST_INLINE auto visit_elementwise(const auto& visitor) const {
    return detail::visit_elementwise(selection_, visitor);
  }

  // The library's own name for the function.
  ACTFN_HOST_INLINE std::string_view name() const { return selection_.get_name(); }

  ACTFN_HOST_INLINE bool has_backward_from_output() const {
    return visit([]<class F>(const F&) ACTFN_LAMBDA { return detail::HasBackwardFromOutput<F>; });
  }

  template <detail::ScalarArgument X>
  ACTFN_HOST_INLINE auto operator()(const X& x) const {
    return visit_elementwise([&](const auto& f) ACTFN_LAMBDA { return f(x); });
  }
  template <detail::ScalarArgument X>
  ACTFN_HOST_INLINE auto derivative(const X& x) const {
    return visit_elementwise([&](const auto& f) ACTFN_LAMBDA { return f.derivative(x); });
  }
  template <detail::ScalarArgument X, detail::ScalarArgument Dy>
  ACTFN_HOST_INLINE auto backward(const X& x, const Dy& dy) const {
    return visit_elementwise([&](const auto& f) ACTFN_LAMBDA { return f.backward(x, dy); });
  }
  template <detail::ScalarArgument Y>
  ACTFN_HOST_INLINE auto derivative_from_output(Y y) const {
    return visit_elementwise([&]<class F>(const F& f) ACTFN_LAMBDA -> decltype(f(y)) {
      if constexpr (detail::HasBackwardFromOutput<F>) return f.derivative_from_output(y);
      throw_needs_input(".derivative_from_output");
    });
  }

  // An axis applies to softmax and log_softmax. An elementwise function ignores it.
  template <class X, class S = detail::StorageType<X>>
  ACTFN_HOST_INLINE void operator()(X&& x, detail::OutputOf<S> auto&& y, const detail::AxisFor<X> auto&... axis) const {
    visit_with_axis([&](const auto& f, const auto&... optional_axis) ACTFN_LAMBDA { f(x, y, optional_axis...); },
                    axis...);
  }
  template <class X, class S = detail::StorageType<X>>
  ACTFN_HOST_INLINE void derivative(X&& x, detail::OutputOf<S> auto&& d) const {
    visit([&](const auto& f) ACTFN_LAMBDA { f.derivative(x, d); });
  }
  template <class X, class S = detail::StorageType<X>>
  ACTFN_HOST_INLINE void backward(X&& x, detail::InputOf<S> auto&& dy, detail::OutputOf<S> auto&& dx,
                                  const detail::AxisFor<X> auto&... axis) const {
    visit_with_axis([&](const auto& f, const auto&... optional_axis)
                        ACTFN_LAMBDA { f.backward(x, dy, dx, optional_axis...); },
                    axis...);
  }
  template <class X, class S = detail::StorageType<X>>
  ACTFN_HOST_INLINE void backward_add(X&& x, detail::InputOf<S> auto&& dy, detail::OutputOf<S> auto&& dx,
                                      const detail::AxisFor<X> auto&... axis) const {
    visit_with_axis([&](const auto& f, const auto&... optional_axis)
                        ACTFN_LAMBDA { f.backward_add(x, dy, dx, optional_axis...); },
                    axis...);
  }
  template <class Y, class S = detail::StorageType<Y>>
  ACTFN_HOST_INLINE void backward_from_output(Y&& y, detail::InputOf<S> auto&& dy, detail::OutputOf<S> auto&& dx,
                                              const detail::AxisFor<Y> auto&... axis) const {
    visit_with_axis(
        [&]<class F>(const F& f, const auto&... optional_axis) ACTFN_LAMBDA {
          if constexpr (detail::HasBackwardFromOutput<F>) return f.backward_from_output(y, dy, dx, optional_axis...);
          throw_needs_input(".backward_from_output");
        },
        axis...);
  }

  // The same calls on several threads; see parallel.hpp.
  ACTFN_HOST_INLINE auto on(const auto& threads) const { return threads.bind(*this); }

  // Throws if the function is not elementwise, or a parameter is invalid for the compute type T.
  template <class T>
  ACTFN_HOST_INLINE void validate() const {
    visit_elementwise([](const auto& f) ACTFN_LAMBDA { f.template validate<T>(); });
  }

 private:
  ACTFN_HOST_INLINE constexpr AnyActivation(const detail::FunctionInfo& function, const Options& options)
      : selection_{function.id, options.tier,
                   detail::resolve_parameter(function, "alpha", function.alpha, options.alpha),
                   detail::resolve_parameter(function, "beta", function.beta, options.beta)} {
    // A functor's constructor validates its parameters.
    detail::visit_function(selection_, [](const auto& /*functor*/) ACTFN_LAMBDA {});
  }

  template <class Visitor>
  ACTFN_HOST_INLINE std::invoke_result_t<Visitor, Linear<>> visit(const Visitor& visitor) const {
    return detail::visit_function(selection_, visitor);
  }

  template <class Visitor, class... A>
  ACTFN_HOST_INLINE void visit_with_axis(const Visitor& visitor, const A&... axis) const {
    if (selection_.is_elementwise()) return visit_elementwise(visitor);
    detail::visit_row_function(selection_, [&](const auto& f) ACTFN_LAMBDA { visitor(f, axis...); });
  }

  [[noreturn]] ACTFN_HOST_INLINE void throw_needs_input(const char* method) const {
    detail::throw_invalid_argument({selection_.get_name(), method},
                                   "y does not determine the derivative; call backward with x");
  }

  detail::FunctionSelection selection_;
};

// Accepts the names of PyTorch, ONNX, Keras and Hugging Face, in any letter case and with or without '_' or '-'.
ACTFN_HOST_INLINE constexpr AnyActivation by_name(std::string_view name, const Options& options = {}) {
  return AnyActivation(name, options);
}

}  // namespace actfn

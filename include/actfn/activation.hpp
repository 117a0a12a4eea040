// Provides every call for a formula: a struct with value(x) and derivative(x), written once for any pack type.
//
// A formula may also have
//   derivative_from_output(y)  the derivative, if y = value(x) determines it;
//   value_and_derivative(x)    both as a PackPair, if they share work;
//   is_tie_free                a static member, true if its values are approximations or are exact in 16 bits;
//   prefers_narrow_pack        a static member, true if `value` is faster unrolled twice than four times on AVX2;
//   has_infinite_slope         a static member, true if the derivative can be infinite and dy = 0 must still give 0;
//   validate_for_double()      which throws if a parameter is invalid. The constructor from a formula calls it;
//   validate_for_float()       which throws if a parameter is invalid as a float. Each call in float runs it first;
//   validate_from_output()     which throws if, for its parameters, y does not determine the derivative;
//   round_parameters<S>()      the formula to use with a y of type S, if it compares y with a parameter;
//   function_name              a `static constexpr const char*` for error messages.
#pragma once

#include "detail/elementwise/formula_adapters.hpp"
#include "detail/elementwise/loop.hpp"
#include "detail/tensor/invalid_calls.hpp"
#include "float16.hpp"
#include "math.hpp"
#include "rows.hpp"
#include "tier.hpp"

namespace actfn {
namespace detail {

template <class X>
concept ScalarArgument = StorableElement<X> || std::integral<X>;
template <class X>
concept ScalarOrPack = ScalarArgument<X> || IsPack<X>;

template <class Formula>
concept HasDerivativeFromOutput =
    requires(const Formula formula, ScalarPack<float> y) { formula.derivative_from_output(y); };

// An Activation, or an AnyActivation, which is selected at run time.
template <class F>
concept ElementwiseActivation = requires(const F f) { f.template validate<float>(); };

struct RuntimeActivationTag : InvalidCalls {};
template <class F>
concept RuntimeActivation = std::derived_from<F, RuntimeActivationTag>;

// Calls visitor(functor) with f itself, or with the Activation that f has selected.
template <ElementwiseActivation F, class Visitor>
ACTFN_HOST_INLINE void visit_activation(const F& f, const Visitor& visitor) {
  if constexpr (RuntimeActivation<F>) {
    f.visit_elementwise(visitor);
  } else {
    visitor(f);
  }
}

// The element type of the std::span overloads. No span of the second type exists.
template <class FixedElement>
using SpanElement = std::conditional_t<std::is_void_v<FixedElement>, InvalidCalls, FixedElement>;

}  // namespace detail

// `FixedElement` is the only element type that the calls accept, or void for any.
template <class Formula, class FixedElement = void, Tier tier = Tier::accurate>
class Activation : public detail::InvalidCalls {
  static constexpr bool is_typed = !std::is_void_v<FixedElement>;
  static constexpr bool is_stateless = std::is_empty_v<Formula>;
  using Input = std::span<const detail::SpanElement<FixedElement>>;
  using Output = std::span<detail::SpanElement<FixedElement>>;

 public:
  using InvalidCalls::operator();
  using InvalidCalls::backward;
  using InvalidCalls::backward_add;
  using InvalidCalls::derivative;

  Activation() = default;
  ACTFN_INLINE constexpr Activation(const Formula& formula) : formula_(formula) {
    if constexpr (requires { formula.validate_for_double(); }) formula.validate_for_double();
  }

  ACTFN_INLINE constexpr const Formula& get_formula() const noexcept { return formula_; }

  // The calls on a number, or on a pack inside another formula.
  template <detail::ScalarOrPack X>
  ACTFN_INLINE constexpr auto operator()(const X& x) const noexcept(is_stateless) {
    return evaluate(Value{formula_}, x);
  }
  template <detail::ScalarOrPack X>
  ACTFN_INLINE constexpr auto derivative(const X& x) const noexcept(is_stateless) {
    return evaluate(Derivative{formula_}, x);
  }
  template <detail::ScalarOrPack X, detail::ScalarOrPack Dy>
    requires(detail::IsPack<X> || !detail::IsPack<Dy>)
  ACTFN_INLINE constexpr auto backward(const X& x, const Dy& dy) const noexcept(is_stateless) {
    return evaluate(Gradient{{formula_}}, x, dy);
  }
  template <detail::ScalarOrPack Y>
    requires detail::HasDerivativeFromOutput<Formula>
  ACTFN_INLINE constexpr auto derivative_from_output(const Y& y) const noexcept(is_stateless) {
    if constexpr (detail::IsPack<Y>) {
      return evaluate(get_derivative_from_output<typename Y::Value>(), y);
    } else {
      return evaluate(get_derivative_from_output<ScalarType<Y>>(), y);
    }
  }
  template <detail::IsPack V>
  ACTFN_INLINE constexpr detail::PackPair<V> value_and_derivative(const V& x) const {
    const auto results = V::Backend::call_inlined(detail::ValueAndDerivativeOf<Formula>{formula_}, WithTier<V>(x));
    return {V(results.first), V(results.second)};
  }

  // y = f(x)
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void operator()(X&& x, detail::OutputOf<S> auto&& y) const {
    map<S, detail::IsTieFree<Formula> ? detail::tie_free_value_precision<tier, S> : detail::value_precision<tier, S>>(
        "", Value{formula_}, x, "x", detail::make_output(y, "y"));
  }

  // d = f'(x)
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void derivative(X&& x, detail::OutputOf<S> auto&& d) const {
    map<S>(".derivative", Derivative{formula_}, x, "x", detail::make_output(d, "d"));
  }

  // dx = dy f'(x)
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void backward(X&& x, detail::InputOf<S> auto&& dy, detail::OutputOf<S> auto&& dx) const {
    map<S>(".backward", Gradient{{formula_}}, x, "x", detail::make_input(dy, "dy"), detail::make_output(dx, "dx"));
  }

  // dx += dy f'(x)
  template <class X, class S = detail::StorageType<X, FixedElement>>
  ACTFN_HOST_INLINE void backward_add(X&& x, detail::InputOf<S> auto&& dy, detail::OutputOf<S> auto&& dx) const {
    const auto sum = detail::make_output(dx, "dx");
    map<S>(".backward_add", Gradient{{formula_}}, x, "x", detail::make_input(dy, "dy"), sum.as_input(), sum);
  }

  // dx = dy f'(x), from y = f(x)
  template <class Y, class S = detail::StorageType<Y, FixedElement>>
    requires detail::HasDerivativeFromOutput<Formula>
  ACTFN_HOST_INLINE void backward_from_output(Y&& y, detail::InputOf<S> auto&& dy,
                                              detail::OutputOf<S> auto&& dx) const {
    map<S>(".backward_from_output", GradientFromOutput{get_derivative_from_output<S>()}, y, "y",
           detail::make_input(dy, "dy"), detail::make_output(dx, "dx"));
  }

  // A functor for one element type also takes whatever converts to a span, such as {pointer, size}.
  ACTFN_HOST_INLINE void operator()(Input x, Output y) const
    requires is_typed
  {
    this->template operator()<Input&>(x, y);
  }
  ACTFN_HOST_INLINE void derivative(Input x, Output d) const
    requires is_typed
  {
    derivative<Input&>(x, d);
  }
  ACTFN_HOST_INLINE void backward(Input x, Input dy, Output dx) const
    requires is_typed
  {
    backward<Input&>(x, dy, dx);
  }
  ACTFN_HOST_INLINE void backward_add(Input x, Input dy, Output dx) const
    requires is_typed
  {
    backward_add<Input&>(x, dy, dx);
  }
  ACTFN_HOST_INLINE void backward_from_output(Input y, Input dy, Output dx) const
    requires is_typed && detail::HasDerivativeFromOutput<Formula>
  {
    backward_from_output<Input&>(y, dy, dx);
  }

  // The same calls on several threads; see parallel.hpp.
  ACTFN_HOST_INLINE auto on(const auto& threads) const { return threads.bind(*this); }

  // Throws if a parameter is invalid for the compute type T. The constructor has validated them for double.
  template <class T>
  ACTFN_INLINE constexpr void validate() const {
    if constexpr (sizeof(T) == 4 && requires { formula_.validate_for_float(); }) formula_.validate_for_float();
  }

 private:
  using Value = detail::ValueOf<Formula>;
  using Derivative = detail::DerivativeOf<Formula>;
  using Gradient = detail::ChainRule<Derivative>;
  using GradientFromOutput = detail::ChainRule<detail::DerivativeFromOutputOf<Formula>>;
  static constexpr detail::Precision default_precision = detail::derivative_precision<tier>;
  template <class V>
  using WithTier = typename V::template WithPrecision<default_precision>;
  template <class X>
  using ScalarType = std::conditional_t<is_typed, FixedElement, std::conditional_t<std::integral<X>, double, X>>;

  template <class S>
  ACTFN_INLINE constexpr detail::DerivativeFromOutputOf<Formula> get_derivative_from_output() const {
    if constexpr (requires { formula_.validate_from_output(); }) formula_.validate_from_output();
    return {detail::adapt_to_output<S>(formula_)};
  }

  template <class F, class X, class... Rest>
  ACTFN_INLINE constexpr auto evaluate(const F& f, const X& x, const Rest&... rest) const {
    if constexpr (detail::IsPack<X>) {
      return X(X::Backend::call_inlined(f, WithTier<X>(x), WithTier<X>(rest)...));
    } else {
      using T = detail::ComputeType<ScalarType<X>>;
      using V = detail::ScalarPack<T, default_precision>;
      validate<T>();
      return detail::narrow<ScalarType<X>>(
          detail::Scalar::call_inlined(f, V(detail::widen(x)), V(detail::widen(rest))...).regs[0].raw);
    }
  }

  template <class S, detail::Precision precision = default_precision, class F, class X, class... Views>
  ACTFN_HOST_INLINE void map(const char* method, const F& f, X& x, const char* x_name, const Views&... others) const {
    validate<detail::ComputeType<S>>();
    detail::map_views<precision>({detail::function_name_of<Formula>, method}, detail::get_executor(x), f,
                                 detail::make_input(x, x_name), others...);
  }

  ACTFN_NO_UNIQUE_ADDRESS Formula formula_;
};

// f.derivative as a function object, for algorithms such as std::ranges::transform.
template <class F>
struct DerivativeFunctor {
  ACTFN_NO_UNIQUE_ADDRESS F f;

  ACTFN_DISABLE_EXEC_CHECK
  template <class... Arguments>
  ACTFN_INLINE constexpr auto operator()(Arguments&&... arguments) const noexcept(noexcept(f.derivative(arguments...)))
      -> decltype(f.derivative(arguments...)) {
    return f.derivative(arguments...);
  }
};

template <detail::ElementwiseActivation F>
ACTFN_INLINE constexpr DerivativeFunctor<F> make_derivative(const F& f) {
  return {f};
}

}  // namespace actfn

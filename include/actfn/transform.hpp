// transform(inputs..., outputs..., f) runs a generic lambda on the SIMD path, in one pass over memory.
//
// The lambda has a parameter for each input, and returns one value, or a pair, tuple or array with one for each output.
// It can use its captures, and every operation that a formula can; see math.hpp.
#pragma once

#include "activation.hpp"

namespace actfn {
namespace detail {

// "argument01" and so on, for error messages.
template <std::size_t position>
struct ArgumentName {
  ACTFN_HIDDEN static constexpr char text[] = {
      'a', 'r', 'g', 'u', 'm', 'e', 'n', 't', '0' + position / 10 % 10, '0' + position % 10, '\0'};
};

struct Signature {
  std::size_t input_count;
  std::size_t output_count;
};

// Finds the largest number of packs, up to sizeof...(I), that F can be called with. input_count is 0 if there is none.
template <class F, class V, std::size_t... I>
consteval Signature deduce_signature(std::index_sequence<I...> /*parameters*/) {
  if constexpr (sizeof...(I) == 0) {
    return {0, 0};
  } else if constexpr (std::is_invocable_v<const F&, std::conditional_t<I == 0, V, V>...>) {
    using Results = std::remove_cvref_t<std::invoke_result_t<const F&, std::conditional_t<I == 0, V, V>...>>;
    if constexpr (requires { std::tuple_size<Results>::value; }) {
      return {sizeof...(I), std::tuple_size<Results>::value};
    } else {
      return {sizeof...(I), std::is_void_v<Results> ? 0 : 1};
    }
  } else {
    return deduce_signature<F, V>(std::make_index_sequence<sizeof...(I) - 1>{});
  }
}

template <class S, class F, std::size_t array_count>
inline constexpr Signature signature_of =
    deduce_signature<F, SinglePack<Portable, ComputeType<S>>>(std::make_index_sequence<array_count - 1>{});

template <class... T>
using LastType = std::remove_cvref_t<decltype(get_nth<sizeof...(T) - 1>(std::declval<T&>()...))>;

// Whether the arrays before the lambda are the inputs and outputs that it needs.
template <class S, class... Arguments>
consteval bool matches_signature() {
  constexpr std::size_t array_count = sizeof...(Arguments) - 1;
  constexpr Signature call = signature_of<S, LastType<Arguments...>, array_count>;
  constexpr bool is_input[] = {InputOf<Arguments, S>...};
  constexpr bool is_writable[] = {OutputOf<Arguments, S>...};
  bool matches = call.input_count + call.output_count == array_count;
  for (std::size_t i = 0; i < array_count; ++i) matches &= i < call.input_count ? is_input[i] : is_writable[i];
  return matches;
}

}  // namespace detail

class Transform {
 public:
  template <class X, class S = detail::StorageType<X>, class... Rest>
    requires(sizeof...(Rest) >= 2 && detail::matches_signature<S, X, Rest...>())
  ACTFN_HOST_INLINE void operator()(X&& x, Rest&&... rest) const {
    run<S>(std::make_index_sequence<sizeof...(Rest)>{}, detail::get_nth<sizeof...(Rest) - 1>(rest...), x, rest...);
  }

  ACTFN_BEGIN_DELETED
  void operator()(const auto&...) const volatile = ACTFN_DELETE(
      "actfn: write transform(inputs..., outputs..., lambda) with arrays of one element type. The lambda takes an "
      "`auto` for each input, returns a value for each output, and calls actfn::min, max and select, not std::min, "
      "std::max or <cmath>");
  ACTFN_END_DELETED

  // The same call on several threads; see parallel.hpp.
  ACTFN_HOST_INLINE auto on(const auto& threads) const { return threads.bind(*this); }

 private:
  template <class S, std::size_t... I, class F, class... Arguments>
  ACTFN_HOST_INLINE static void run(std::index_sequence<I...> /*spans*/, const F& f, Arguments&... arguments) {
    constexpr std::size_t input_count = detail::signature_of<S, F, sizeof...(I)>.input_count;
    detail::map_views<detail::Precision::full>(
        {"transform"}, detail::get_executor(detail::get_nth<0>(arguments...)), f,
        detail::make_view<std::conditional_t<(I < input_count), const S, S>>(detail::get_nth<I>(arguments...),
                                                                             detail::ArgumentName<I + 1>::text)...);
  }
};
ACTFN_HIDDEN inline constexpr Transform transform{};

}  // namespace actfn

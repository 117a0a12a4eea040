// The overloads that a call selects if its arguments satisfy no other. They are deleted, so std::invocable is false,
// and each gives one short error.
#pragma once

#include "view.hpp"

namespace actfn::detail {

enum class Misuse { long_double, not_an_array, element_type, no_output, mixed_types, other };

template <class First, class... Rest>
consteval Misuse classify_misuse() {
  using S = ArgumentElement<const First>;
  if (std::same_as<First, long double> || std::same_as<S, long double>) return Misuse::long_double;
  if (std::is_void_v<S>) return Misuse::not_an_array;
  if (!StorableElement<S>) return Misuse::element_type;
  if (sizeof...(Rest) == 0) return Misuse::no_output;
  const bool has_other_type = ((StorableElement<ArgumentElement<const Rest>> && !InputOf<const Rest, S>) || ...);
  return has_other_type ? Misuse::mixed_types : Misuse::other;
}

// `volatile` makes these worse matches than any valid overload.
#define ACTFN_REJECT(method, misuse, reason)                    \
  template <class... Arguments>                                 \
    requires(classify_misuse<Arguments...>() == Misuse::misuse) \
  void method(const Arguments&...) const volatile = ACTFN_DELETE("actfn: " reason)
#define ACTFN_REJECT_ALL(method)                                                                                     \
  ACTFN_REJECT(method, long_double, "long double is not supported; convert to double");                              \
  ACTFN_REJECT(method, not_an_array,                                                                                 \
               "pass a contiguous range such as std::span(pointer, size), actfn::Rows or a std::mdspan");            \
  ACTFN_REJECT(method, element_type, "elements must be float, double or a 16-bit floating-point type");              \
  ACTFN_REJECT(method, no_output, "a call on a range needs an output; write f(x, y), or f(x, x) in place");          \
  ACTFN_REJECT(method, mixed_types, "the functor and all arrays of a call must have the same element type");         \
  ACTFN_REJECT(method, other,                                                                                        \
               "check that this call exists, that its arrays are contiguous and of the functor's element type, and " \
               "that its outputs are writable")

// A functor derives from this, and has a using-declaration for each of its calls.
struct InvalidCalls {
  ACTFN_BEGIN_DELETED
  ACTFN_REJECT_ALL(operator());
  ACTFN_REJECT_ALL(derivative);
  ACTFN_REJECT_ALL(backward);
  ACTFN_REJECT_ALL(backward_add);
  ACTFN_END_DELETED
};

#undef ACTFN_REJECT
#undef ACTFN_REJECT_ALL

}  // namespace actfn::detail

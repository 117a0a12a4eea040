// softmax(x)_i = e^(x_i / T) / sum_j e^(x_j / T), within 8 ULP. Its gradient is y_i (dy_i - sum_j y_j dy_j) / T.
// Special values: -inf gives 0; the +inf entries of a row each give 1 / their count; a row of -inf gives zeros; a NaN
// makes its own row NaN.
#pragma once

#include "axis.hpp"
#include "detail/softmax/functor.hpp"
#include "float16.hpp"
#include "rows.hpp"

namespace actfn {
namespace detail {

struct SoftmaxDefinition {
  static constexpr const char* name = "softmax";
  static constexpr bool is_tie_free = true;

  template <class T>
  ACTFN_HOST_INLINE static SoftmaxForward make_forward(double /*temperature*/) {
    return {};
  }
  template <class S, bool from_output>
  ACTFN_HOST_INLINE static SoftmaxBackward<S, from_output> make_backward(double temperature) {
    return SoftmaxBackward<S, from_output>(temperature);
  }
};

}  // namespace detail

template <class T = void>
struct Softmax : detail::SoftmaxFunctor<detail::SoftmaxDefinition, T, Tier::accurate> {
  ACTFN_INLINE constexpr Softmax() : Softmax(1) {}
  ACTFN_INLINE constexpr explicit Softmax(double temperature) : Softmax::SoftmaxFunctor(temperature) {}
};
ACTFN_HIDDEN inline constexpr Softmax<> softmax{};

namespace fast {
template <class T = void>
struct Softmax : detail::SoftmaxFunctor<detail::SoftmaxDefinition, T, Tier::fast> {
  ACTFN_INLINE constexpr Softmax() : Softmax(1) {}
  ACTFN_INLINE constexpr explicit Softmax(double temperature) : Softmax::SoftmaxFunctor(temperature) {}
};
ACTFN_HIDDEN inline constexpr Softmax<> softmax{};
}  // namespace fast

}  // namespace actfn

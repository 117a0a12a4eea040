// One step of flash attention: softmax over rows that arrive one tile of columns at a time.
// Special values: a row of -inf becomes zeros and leaves its running values as they were. A NaN propagates to them.
#pragma once

#include "detail/softmax/attention_operations.hpp"
#include "softmax.hpp"

namespace actfn {

template <class FixedElement = void>
class OnlineSoftmax : public detail::InvalidCalls {
  static constexpr const char* name = "online_softmax";

 public:
  using InvalidCalls::operator();

  ACTFN_INLINE constexpr OnlineSoftmax() : OnlineSoftmax(1) {}
  ACTFN_INLINE constexpr explicit OnlineSoftmax(double temperature) : temperature_(name, temperature) {}

  ACTFN_INLINE constexpr double temperature() const noexcept { return temperature_.get_value(); }

  // The other arrays have one value for each row, in float for a 16-bit tile. With m = max(running_max, the tile's
  // row):
  //   tile = e^((tile - m) / T), rescale = e^((running_max - m) / T),
  //   running_sum = running_sum rescale + the sum of the new tile's row, running_max = m.
  template <class X, class S = detail::StorageType<X, FixedElement>, class T = detail::ComputeType<S>>
    requires detail::OutputOf<X, S>
  ACTFN_HOST_INLINE void operator()(X&& tile, detail::OutputOf<T> auto&& running_max,
                                    detail::OutputOf<T> auto&& running_sum, detail::OutputOf<T> auto&& rescale) const {
    constexpr detail::CallName call{name};
    const auto scores = detail::make_output(tile, "tile");
    const auto maxima = detail::make_output(running_max, "running_max");
    const auto sums = detail::make_output(running_sum, "running_sum");
    const auto factors = detail::make_output(rescale, "rescale");
    const detail::Extents extents = detail::get_row_extents(call, detail::NoAxis{}, scores);
    const auto validate = [&](const auto&... views) ACTFN_LAMBDA {
      (detail::require_row_values(call, views, extents, detail::NoAxis{}, scores), ...);
      (detail::require_disjoint(call, views, scores), ...);
      detail::require_matching(call, views...);
    };
    validate(maxima, sums, factors);
    const double divisor = temperature_.template get_rounded<S>(name);
    detail::run_softmax_operator<detail::has_many_rows<detail::NoAxis, decltype(detail::make_output(tile, ""))>,
                                 detail::value_precision<Tier::accurate, S>>(
        detail::get_executor(tile), extents, divisor, detail::SoftmaxViews<S>{scores.as_input(), scores},
        detail::OnlineSoftmaxOperation<T>{{}, maxima.data, sums.data, factors.data});
  }

  // The same call on several threads; see parallel.hpp.
  ACTFN_HOST_INLINE auto on(const auto& threads) const { return threads.bind(*this); }

 private:
  detail::TemperatureParameter temperature_;
};
ACTFN_HIDDEN inline constexpr OnlineSoftmax<> online_softmax{};

}  // namespace actfn

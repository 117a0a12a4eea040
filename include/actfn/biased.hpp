// y = f(x + bias), with a bias for each column of a row-major matrix, in one pass over memory.
#pragma once

#include "activation.hpp"
#include "detail/elementwise/per_channel.hpp"

namespace actfn {
namespace detail {

template <class F>
struct BiasedValue {
  F f;
  template <IsPack V>
  ACTFN_FORMULA V operator()(const V& bias, const V& x) const {
    return f(x + bias);
  }
};

template <class F>
struct BiasedGradients {
  F f;
  template <IsPack V>
  ACTFN_FORMULA PackPair<V> operator()(const V& bias, const V& x, const V& dy) const {
    const V dx = f.backward(x + bias, dy);
    return {dx, dx};
  }
};

}  // namespace detail

template <detail::ElementwiseActivation F>
class Biased : public detail::InvalidCalls {
 public:
  using InvalidCalls::operator();
  using InvalidCalls::backward;
  using InvalidCalls::backward_add;

  ACTFN_INLINE constexpr explicit Biased(const F& f) : f_(f) {}

  template <class X, class S = detail::StorageType<X>>
  ACTFN_HOST_INLINE void operator()(X&& x, detail::InputOf<S> auto&& bias, detail::OutputOf<S> auto&& y) const {
    const auto input = detail::make_input(x, "x");
    const auto output = detail::make_output(y, "y");
    const auto traversal =
        detail::make_channel_traversal({"Biased"}, detail::NoAxis{}, detail::make_input(bias, "bias"), input, output);
    visit_validated<S>([&]<class G>(const G& g) ACTFN_LAMBDA {
      traversal.run_forward(detail::get_executor(x), detail::BiasedValue<G>{g}, input, output);
    });
  }

  // dx = dy f'(x + bias), and dbias = the sums of its columns.
  template <class X, class S = detail::StorageType<X>>
  ACTFN_HOST_INLINE void backward(X&& x, detail::InputOf<S> auto&& bias, detail::InputOf<S> auto&& dy,
                                  detail::OutputOf<S> auto&& dx, detail::OutputOf<S> auto&& dbias) const {
    run_backward<false, S>(x, bias, dy, dx, dbias);
  }

  // The same, added to dx and dbias.
  template <class X, class S = detail::StorageType<X>>
  ACTFN_HOST_INLINE void backward_add(X&& x, detail::InputOf<S> auto&& bias, detail::InputOf<S> auto&& dy,
                                      detail::OutputOf<S> auto&& dx, detail::OutputOf<S> auto&& dbias) const {
    run_backward<true, S>(x, bias, dy, dx, dbias);
  }

  // The same calls on several threads; see parallel.hpp.
  ACTFN_HOST_INLINE auto on(const auto& threads) const { return threads.bind(*this); }

 private:
  template <class S, class Visitor>
  ACTFN_HOST_INLINE void visit_validated(const Visitor& visitor) const {
    f_.template validate<detail::ComputeType<S>>();
    detail::visit_activation(f_, visitor);
  }

  template <bool accumulates, class S>
  ACTFN_HOST_INLINE void run_backward(auto& x, auto& bias, auto& dy, auto& dx, auto& dbias) const {
    visit_validated<S>([&]<class G>(const G& g) ACTFN_LAMBDA {
      detail::run_channel_backward<accumulates>("Biased", detail::get_executor(x), detail::BiasedGradients<G>{g},
                                                detail::NoAxis{}, detail::make_input(x, "x"),
                                                detail::make_input(bias, "bias"), detail::make_input(dy, "dy"),
                                                detail::make_output(dx, "dx"), detail::make_output(dbias, "dbias"));
    });
  }

  F f_;
};

}  // namespace actfn

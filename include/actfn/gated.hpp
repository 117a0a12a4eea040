// y = f(a) g(b) for two activations, in one pass over memory, and the gated linear units f(gate) up.
#pragma once

#include "gelu.hpp"
#include "linear.hpp"
#include "relu.hpp"
#include "sigmoid.hpp"
#include "silu.hpp"

namespace actfn {
namespace detail {

struct Identity {
  template <IsPack V>
  ACTFN_FORMULA V operator()(const V& x) const {
    return x;
  }
};

struct Product {
  template <IsPack V>
  ACTFN_FORMULA V operator()(const V& f, const V& g) const {
    return f * g;
  }
};

// The gradients with respect to a and b, from the values and derivatives of f and g. dy is multiplied by the
// derivative first: that product overflows only where the activation's own backward call does, and a derivative of 0
// gives 0 however large the other factors are.
struct ProductRule {
  template <IsPack V>
  ACTFN_FORMULA PackPair<V> operator()(const V& f, const V& g, const V& df, const V& dg, const V& dy) const {
    return {dy * df * g, dy * dg * f};
  }
  template <IsPack V>
  ACTFN_FORMULA PackPair<V> operator()(const V& f, const V& g, const V& df, const V& dg, const V& dy, const V& da,
                                       const V& db) const {
    const PackPair<V> gradients = (*this)(f, g, df, dg, dy);
    return {da + gradients.first, db + gradients.second};
  }
};

template <class F, class G>
struct FusedGate {
  static constexpr bool prefers_narrow_pack = true;

  F f;
  G g;

  template <IsPack V, class... Gradients>
  ACTFN_FORMULA auto operator()(const V& a, const V& b, const Gradients&... gradients) const {
    if constexpr (sizeof...(Gradients) == 0) {
      return Product{}(f(a), g(b));
    } else {
      const PackPair<V> first = f.value_and_derivative(a);
      const PackPair<V> second = g.value_and_derivative(b);
      return ProductRule{}(first.first, second.first, first.second, second.second, gradients...);
    }
  }
};

// Activations selected at run time would need a kernel for every pair. They run one after the other instead, on blocks
// that stay in the L1 cache.
template <class F, class G, class S, class... Pointers>
ACTFN_HOST_INLINE void run_gate_in_blocks(const F& f, const G& g, std::size_t size, const S* a, const S* b,
                                          Pointers... rest) {
  using T = ComputeType<S>;
  constexpr bool is_backward = sizeof...(Pointers) > 1;
  constexpr std::size_t block_size = tuning::gate_block_elements;
  alignas(cache_line_bytes) T values[2][block_size];
  alignas(cache_line_bytes) T derivatives[2][is_backward ? block_size : 1];
  for (std::size_t i = 0; i < size; i += block_size) {
    const std::size_t count = min_size(size - i, block_size);
    const auto evaluate = [&](const auto& activation, const S* stored, int index) ACTFN_LAMBDA {
      const T* x = values[index];
      if constexpr (Is16Bit<S>) {
        map_block<T>(Identity{}, count, stored, &values[index][0]);
      } else {
        x = stored;
      }
      visit_activation(activation, [&](const auto& functor) ACTFN_LAMBDA {
        if constexpr (is_backward) functor.derivative(std::span(x, count), std::span(derivatives[index], count));
        functor(std::span(x, count), std::span(values[index], count));
      });
    };
    evaluate(f, a + i, 0);
    evaluate(g, b + i, 1);
    const T* const inputs[] = {values[0], values[1], derivatives[0], derivatives[1]};
    if constexpr (is_backward) {
      map_block<T>(ProductRule{}, count, inputs[0], inputs[1], inputs[2], inputs[3], (rest + i)...);
    } else {
      map_block<T>(Product{}, count, inputs[0], inputs[1], (rest + i)...);
    }
  }
}

}  // namespace detail

template <detail::ElementwiseActivation F, detail::ElementwiseActivation G>
class Gated : public detail::InvalidCalls {
 public:
  using InvalidCalls::operator();
  using InvalidCalls::backward;
  using InvalidCalls::backward_add;

  ACTFN_INLINE constexpr Gated(const F& f, const G& g) : gate_{f, g} {}

  // y = f(a) g(b)
  template <class A, class S = detail::StorageType<A>>
  ACTFN_HOST_INLINE void operator()(A&& a, detail::InputOf<S> auto&& b, detail::OutputOf<S> auto&& y) const {
    run<S>("", a, detail::make_input(b, "b"), detail::make_output(y, "y"));
  }

  // da = dy g(b) f'(a) and db = dy f(a) g'(b)
  template <class A, class S = detail::StorageType<A>>
  ACTFN_HOST_INLINE void backward(A&& a, detail::InputOf<S> auto&& b, detail::InputOf<S> auto&& dy,
                                  detail::OutputOf<S> auto&& da, detail::OutputOf<S> auto&& db) const {
    run<S>(".backward", a, detail::make_input(b, "b"), detail::make_input(dy, "dy"), detail::make_output(da, "da"),
           detail::make_output(db, "db"));
  }

  // The same, added to da and db.
  template <class A, class S = detail::StorageType<A>>
  ACTFN_HOST_INLINE void backward_add(A&& a, detail::InputOf<S> auto&& b, detail::InputOf<S> auto&& dy,
                                      detail::OutputOf<S> auto&& da, detail::OutputOf<S> auto&& db) const {
    const auto sum_a = detail::make_output(da, "da");
    const auto sum_b = detail::make_output(db, "db");
    run<S>(".backward_add", a, detail::make_input(b, "b"), detail::make_input(dy, "dy"), sum_a.as_input(),
           sum_b.as_input(), sum_a, sum_b);
  }

  // The same calls on several threads; see parallel.hpp.
  ACTFN_HOST_INLINE auto on(const auto& threads) const { return threads.bind(*this); }

 private:
  template <class S, class A, class... Views>
  ACTFN_HOST_INLINE void run(const char* method, A& a, const Views&... others) const {
    gate_.f.template validate<detail::ComputeType<S>>();
    gate_.g.template validate<detail::ComputeType<S>>();
    const auto input = detail::make_input(a, "a");
    if constexpr (detail::RuntimeActivation<F> || detail::RuntimeActivation<G>) {
      const auto run_in_blocks = [&](auto... arguments)
                                     ACTFN_LAMBDA { detail::run_gate_in_blocks(gate_.f, gate_.g, arguments...); };
      const auto work = [&](auto... arguments) ACTFN_LAMBDA { detail::call_noinline(run_in_blocks, arguments...); };
      detail::validate_and_traverse({"Gated", method}, detail::get_executor(a), work, input, others...);
    } else {
      detail::map_views<detail::Precision::full>({"Gated", method}, detail::get_executor(a), gate_, input, others...);
    }
  }

  detail::FusedGate<F, G> gate_;
};

// Each is called as (gate, up, y).
ACTFN_HIDDEN inline constexpr Gated<Silu<>, Linear<>> swiglu{Silu<>{}, {}};
ACTFN_HIDDEN inline constexpr Gated<Gelu<>, Linear<>> geglu{{}, {}};
ACTFN_HIDDEN inline constexpr Gated<Relu<>, Linear<>> reglu{{}, {}};
ACTFN_HIDDEN inline constexpr Gated<Sigmoid<>, Linear<>> glu{{}, {}};

}  // namespace actfn

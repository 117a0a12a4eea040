// The reductions that the row and column kernels apply along a row.
//
// A reduction combines terms with its operator() in groups of `group_size`, and merges the groups' results into a
// total. The error of a sum therefore does not grow with the row's length.
#pragma once

#include "../math/compensated_sum.hpp"
#include "block.hpp"

namespace actfn::detail {

// The terms of three sums that are computed together.
template <IsPack V>
ACTFN_KERNEL_INLINE PackTriple<V> operator+(const PackTriple<V>& a, const PackTriple<V>& b) {
  return {a.first + b.first, a.second + b.second, a.third + b.third};
}
template <IsPack V>
ACTFN_KERNEL_INLINE PackTriple<V> operator-(const PackTriple<V>& a, const PackTriple<V>& b) {
  return {a.first - b.first, a.second - b.second, a.third - b.third};
}

// Returns f(term, index) for a pack, or for each member of a PackTriple.
template <IsPack V, class F>
ACTFN_KERNEL_INLINE auto map_terms(const V& term, const F& f) {
  return f(term, 0);
}
template <IsPack V, class F>
ACTFN_KERNEL_INLINE auto map_terms(const PackTriple<V>& terms, const F& f) {
  return PackTriple<decltype(f(terms.first, 0))>{f(terms.first, 0), f(terms.second, 1), f(terms.third, 2)};
}

// Stores result i to arrays[i] + row.
template <class R, class T>
ACTFN_KERNEL_INLINE void store_terms(T* const* arrays, std::size_t row, const R& terms) {
  map_terms(terms, [&](const auto& term, int i) ACTFN_KERNEL_LAMBDA {
    store(arrays[i] + row, term);
    return term;
  });
}
template <IsPack V, class T>
ACTFN_KERNEL_INLINE void store_terms(T* const* arrays, std::size_t row, const CompensatedSum<V>& sum) {
  store(arrays[0] + row, sum.high);
  store(arrays[1] + row, sum.low);
}

struct MaxReduction {
  static constexpr bool is_sum = false;
  static constexpr bool has_error_term = false;
  static constexpr std::size_t group_size = max_element_count;

  template <IsPack V>
  ACTFN_KERNEL_INLINE static V get_identity(const V& /*term*/) {
    return -make_infinity<V>();
  }
  // A NaN may or may not propagate. The exponential of a NaN logit makes its row's sum NaN in either case.
  template <IsPack V>
  ACTFN_KERNEL_INLINE V operator()(const V& a, const V& b) const {
    return max_propagate_nan(b, a);
  }
  template <IsPack V>
  ACTFN_KERNEL_INLINE static V start_total(const V& group) {
    return group;
  }
  template <IsPack V>
  ACTFN_KERNEL_INLINE static V finish_total(const V& total) {
    return total;
  }
};

// If `is_exact`, a term goes through at most three rounded additions, and the result is a CompensatedSum. Each addition
// to a dominant term can add 1 ULP of error to every output of its row, whose bound is 8. Otherwise a term goes through
// about 20, which the bound on gradients allows.
template <bool is_exact>
struct SumReduction {
  static constexpr bool is_sum = true;
  static constexpr bool has_error_term = is_exact;
  static constexpr std::size_t group_size = is_exact ? 4 : 16;

  template <IsPack V>
  ACTFN_KERNEL_INLINE static V get_identity(const V& /*term*/) {
    return 0;
  }
  template <class A, class B>
  ACTFN_KERNEL_INLINE A operator()(const A& a, const B& b) const {
    return a + b;
  }
  template <class R>
  ACTFN_KERNEL_INLINE static CompensatedSum<R> start_total(const R& group) {
    return {group, R{}};
  }
  template <class R>
  ACTFN_KERNEL_INLINE static auto finish_total(const CompensatedSum<R>& total) {
    if constexpr (is_exact) {
      return total;
    } else {
      return total.round();
    }
  }
};

// The sum that results of V's precision are divided by.
template <IsPack V>
using DenominatorSum = SumReduction<V::precision == Precision::full>;

template <class Reduction, class R>
ACTFN_KERNEL_INLINE R make_identity() {
  return map_terms(R{},
                   [](const auto& term, int /*index*/) ACTFN_KERNEL_LAMBDA { return Reduction::get_identity(term); });
}

// Replaces the lanes outside [begin, end) with the identity.
template <class Reduction, class R>
ACTFN_KERNEL_INLINE R mask_terms(const R& terms, std::size_t begin, std::size_t end) {
  return map_terms(terms, [&]<IsPack V>(const V& term, int /*index*/) ACTFN_KERNEL_LAMBDA {
    return select(mask_lanes<V>(begin, end), term, Reduction::get_identity(term));
  });
}

// Reduces first_group, if there is one, and get_term(0) to get_term(count - 1), in that order. Returns the total before
// Reduction::finish_total.
template <class Reduction, std::size_t group_size = Reduction::group_size, class F,
          class R = std::invoke_result_t<F, std::size_t>>
ACTFN_KERNEL_INLINE auto reduce_in_groups(std::size_t count, const F& get_term, bool has_first_group = false,
                                          const R& first_group = make_identity<Reduction, R>()) {
  constexpr Reduction combine;
  auto total = Reduction::start_total(first_group);
  if constexpr (!Reduction::is_sum) {
    for (std::size_t i = 0; i < count; ++i) total = combine(total, get_term(i));
  } else {
    for (std::size_t begin = 0; begin < count; begin += group_size) {
      R group = make_identity<Reduction, R>();
      const std::size_t end = min_size(begin + group_size, count);
      std::size_t i = begin;
      do {
        group = combine(group, get_term(i));
      } while (++i < end);
      if (has_first_group || begin != 0) {
        total = combine(total, group);
      } else {
        total.high = group;
      }
    }
  }
  return total;
}

// The base class of the kernels whose passes are separate calls.
struct SeparatePassKernel {
  // A pass works on a copy of its block, so that the compiler can see that no store changes its pointers and constants.
  template <class B>
  using LocalBlock = const B;
};

// The destination of a reduction whose terms are not stored.
struct NoDestination {};

template <class Position, class Destination, class R>
ACTFN_KERNEL_INLINE void store_if_requested([[maybe_unused]] const Position& position,
                                            [[maybe_unused]] Destination destination, [[maybe_unused]] const R& term) {
  if constexpr (!std::same_as<Destination, NoDestination>) position.store(destination, term);
}

}  // namespace actfn::detail

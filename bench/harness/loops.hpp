// The loops that someone would write round the textbook formulas: plain ones, or over a SIMD library's vectors.
#pragma once

#include <cstddef>
#include <limits>
#include <type_traits>

#include "harness/textbook.hpp"

namespace bench::textbook {
namespace {

/// 16-bit formats are computed in float.
template <class T>
using ComputeType = std::conditional_t<std::is_same_v<T, double>, double, float>;

/// The interface that the loops need, for vectors of one lane. Wider ones add a load and a store of `count` lanes.
template <class T>
struct Scalars {
  using Vector = ComputeType<T>;
  static constexpr std::size_t lanes = 1;
  static Vector load(const T* source) { return static_cast<Vector>(*source); }
  static void store(Vector value, T* destination) { *destination = static_cast<T>(value); }
  static Vector reduce_max(Vector value) { return value; }
  static Vector reduce_sum(Vector value) { return value; }
};

/// Calls visit(load, store) for each vector of an array, `unroll` to an iteration. Lanes past the end read as `fill`.
template <class Simd, std::size_t unroll = 1, class T>
[[gnu::always_inline]] inline void for_each_vector(std::size_t size, T fill, auto visit) {
  std::size_t i = 0;
  const auto visit_full_vector = [&] {
    visit([&](auto* source) { return Simd::load(source + i); },
          [&](auto value, auto* destination) { Simd::store(value, destination + i); });
    i += Simd::lanes;
  };
  if constexpr (Simd::lanes == 1) {
    while (i < size) visit_full_vector();
  } else {
    while (i + unroll * Simd::lanes <= size) {
      for (std::size_t k = 0; k < unroll; ++k) visit_full_vector();
    }
    while (i + Simd::lanes <= size) visit_full_vector();
    if (i == size) return;
    visit([&](auto* source) { return Simd::load(source + i, size - i, fill); },
          [&](auto value, auto* destination) { Simd::store(value, destination + i, size - i); });
  }
}

template <class Simd, class T>
[[gnu::flatten]] void map(auto f, std::size_t size, T* y, const auto*... x) {
  for_each_vector<Simd, 4>(size, ComputeType<T>{0}, [&](auto load, auto store) { store(f(load(x)...), y); });
}

/// Three passes a row: the maximum, the sum of exponentials, and the result.
template <class Simd, bool logarithm = false, class T>
[[gnu::flatten]] void softmax(std::size_t rows, std::size_t columns, T* y, const T* x) {
  using V = typename Simd::Vector;
  // Its exponential adds nothing to a sum, and is no subnormal that would slow the padding lanes down.
  constexpr ComputeType<T> padding = -60;
  for (std::size_t row = 0; row < rows; ++row, x += columns, y += columns) {
    V row_max(std::numeric_limits<ComputeType<T>>::lowest());
    for_each_vector<Simd>(columns, padding, [&](auto load, auto) { row_max = max(row_max, load(x)); });
    const ComputeType<T> shift = Simd::reduce_max(row_max);
    V sum(0);
    for_each_vector<Simd>(columns, shift + padding, [&](auto load, [[maybe_unused]] auto store) {
      const V shifted_exp = exp(load(x) - V(shift));
      if constexpr (!logarithm) store(shifted_exp, y);
      sum = sum + shifted_exp;
    });
    const V norm(logarithm ? shift + log(Simd::reduce_sum(sum)) : 1 / Simd::reduce_sum(sum));
    for_each_vector<Simd, 4>(columns, padding,
                             [&](auto load, auto store) { store(logarithm ? load(x) - norm : load(y) * norm, y); });
  }
}

}  // namespace
}  // namespace bench::textbook

// The forward softmax of many short rows, in a single kernel. Transposition is bound by stores and the exponential by
// arithmetic, so one loop does both: it computes one strip of rows while it stores the previous and loads the next.
#pragma once

#include "../simd/transpose.hpp"
#include "operations.hpp"

namespace actfn::detail {

// A transposed strip of V::lane_count rows. Each lane holds one row for each register of V. These rows are consecutive
// in memory, and are a run of `length` whole quads. Register i of the tile is element i of each lane's run.
template <IsPack V>
struct StripTile {
  using B = typename V::Backend;
  using T = typename V::Value;
  static constexpr std::size_t lane_count = V::Single::lane_count;
  static_assert(V::register_count == quad_size<T>);

  T* data;
  std::size_t length;

  // Returns element i of each row.
  ACTFN_KERNEL_INLINE V load_elements(std::size_t i) const {
    return V::generate([&](std::size_t row)
                           ACTFN_KERNEL_LAMBDA { return B::load(data + (row * length + i) * lane_count); });
  }
  ACTFN_KERNEL_INLINE void store_elements(std::size_t i, const V& elements) const {
    elements.for_each([&](std::size_t row, const auto& x)
                          ACTFN_KERNEL_LAMBDA { B::store(data + (row * length + i) * lane_count, x); });
  }
  template <class F>
  ACTFN_KERNEL_INLINE void map_elements(const F& f) const {
    for (std::size_t i = 0; i < length; ++i) store_elements(i, f(load_elements(i)));
  }

  // Moves quad i of each run from the tile to the strip at `destination`, and replaces it from the strip at `source`.
  ACTFN_KERNEL_INLINE void exchange_quads(std::size_t i, T* destination, const T* source) const {
    T* const registers = data + i * V::lane_count;
    const std::size_t quad_stride = quad_size<T> * quad_size<T> * length;
    const auto get_offset = [&](std::size_t run) ACTFN_KERNEL_LAMBDA { return (run * length + i) * quad_size<T>; };
    transpose_quads<B, T>([&](std::size_t k) ACTFN_KERNEL_LAMBDA { return B::load(registers + k * lane_count); },
                          [&](std::size_t k, const auto& x)
                              ACTFN_KERNEL_LAMBDA { B::store_quads(destination + get_offset(k), quad_stride, x); });
    transpose_quads<B, T>(
        [&](std::size_t k) ACTFN_KERNEL_LAMBDA { return B::load_quads(source + get_offset(k), quad_stride); },
        [&](std::size_t k, const auto& x) ACTFN_KERNEL_LAMBDA { B::store(registers + k * lane_count, x); });
  }
};

// `x` and `y` are `size` elements of whole strips without padding. The results have the same bits as ColumnKernel's.
template <Precision precision>
struct StripTask {
  template <class B, class T>
  ACTFN_KERNEL_INLINE void run(const T* x, T* y, std::size_t size, std::size_t length,
                               const LogitScale<T>* scale_argument) const {
    using V = typename MakePack<B, T, precision, std::make_index_sequence<quad_size<T>>>::Type;
    constexpr std::size_t lane_count = V::Single::lane_count;
    const LogitScale<T> scale = *scale_argument;
    const std::size_t strip_size = V::lane_count * length;
    const TransposeShape shape{lane_count, quad_size<T> * length, quad_size<T> * length, lane_count, 1};
    alignas(cache_line_bytes) T buffer[2 * V::lane_count * tuning::max_strip_row_elements];
    StripTile<V> current{buffer, length};
    StripTile<V> previous{buffer + strip_size, length};
    call_kernel<B>(Transpose{}, x, current.data, &shape);
    // The first strip has no previous one, so it stores these zeros to its own output.
    std::memset(previous.data, 0, strip_size * sizeof(T));

    V exp_sum;
    for (std::size_t begin = 0;; begin += strip_size) {
      const auto load_logits = [&](std::size_t i) ACTFN_KERNEL_LAMBDA { return current.load_elements(i); };
      const RowShift<V> shift(reduce_in_groups<MaxReduction>(length, load_logits), scale);
      // Here the latencies of the division and of the shift overlap.
      const V reciprocal_sum = compute_reciprocal_sum(exp_sum);
      previous.map_elements([&](const V& e) ACTFN_KERNEL_LAMBDA { return mul_maybe_subnormal(e, reciprocal_sum); });
      if (begin == size) break;

      if (shift.has_origin || scale.is_extreme) [[unlikely]] {
        current.map_elements([&](const V& logits) ACTFN_KERNEL_LAMBDA {
          return subtract_origin(logits, shift.origin, scale.downscale, scale.upscale);
        });
      }
      T* const previous_output = y + (begin == 0 ? 0 : begin - strip_size);
      const T* const next_input = x + min_size(begin + strip_size, size - strip_size);  // the last is loaded again
      exp_sum = reduce_in_groups<DenominatorSum<V>>(length, [&](std::size_t i) ACTFN_KERNEL_LAMBDA {
                  previous.exchange_quads(i, previous_output, next_input);
                  const V exps = compute_shifted_exp(load_logits(i), shift.offset, shift.min_input, scale);
                  current.store_elements(i, exps);
                  return exps;
                }).round();
      std::swap(current.data, previous.data);
    }
    call_kernel<B>(Transpose{}, y + (size - strip_size), static_cast<const T*>(previous.data), &shape);
  }
};

}  // namespace actfn::detail

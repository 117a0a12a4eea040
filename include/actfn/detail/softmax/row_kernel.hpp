// Traverses a block whose rows are contiguous.
#pragma once

#include "reduction.hpp"

namespace actfn::detail {

// The horizontal reduction of a batch of rows. Every pass calls the same copy of it.
template <class Reduction>
struct ReduceLanes {
  // Row i's total for each lane is in register i of `totals`, and its rounding error, if any, in register i of
  // `errors`. Overwrites both.
  template <class B, class T>
  ACTFN_KERNEL_INLINE void run(T* totals, T* errors, std::size_t row_count, T* result, T* result_error) const {
    using V = SinglePack<B, T>;
    T* const arrays[] = {totals, errors};
    T* const results[] = {result, result_error};
    const auto load_total = [&](std::size_t i) ACTFN_KERNEL_LAMBDA {
      if constexpr (Reduction::has_error_term) {
        return CompensatedSum<V>{load<V>(totals + i * V::lane_count), load<V>(errors + i * V::lane_count)};
      } else {
        return load<V>(totals + i * V::lane_count);
      }
    };
    const auto store_total = [&](std::size_t i, const auto& total, bool is_final) ACTFN_KERNEL_LAMBDA {
      store_terms(is_final ? results : arrays, i * V::lane_count, total);
    };
    reduce_lanes_of_batch<V::lane_count>(row_count, load_total, store_total, Reduction{});
  }
};

// V is the pack of the main loop, and f takes a Position. ColumnKernel has the same interface.
struct RowKernel : SeparatePassKernel {
  // destination = f. V is a NarrowPack.
  template <IsPack V, class S, class F>
  ACTFN_KERNEL_INLINE static void map(const BlockShape& shape, Matrix<S> destination, const F& f) {
    using Single = typename V::Single;
    constexpr std::size_t lane_count = Single::lane_count;
    for (std::size_t row = 0; row < shape.row_count; ++row) {
      const std::size_t length = shape.get_row_length(row);
      if (length == 0) continue;
      const PartialRowPosition<Single> last = get_last_position<Single>(row, length);
      const Single last_result = f(last);
      RowPosition<V> position{row, 0};
      for (; position.minor + (V::lane_count - lane_count) < last.minor; position.minor += V::lane_count) {
        position.store(destination, f(position));
      }
      if constexpr (V::register_count > 1) {
        const RowPosition<Single> single{row, position.minor};
        if (single.minor < last.minor) single.store(destination, f(single));
      }
      last.store(destination, last_result);
    }
  }

  // Reduces f along each row into the RowState arrays `results`, and stores f to `destination`.
  template <IsPack V, class Reduction, class Destination, class F>
  ACTFN_KERNEL_INLINE static void reduce(const BlockShape& shape, typename V::Value* const* results,
                                         Destination destination, const F& f) {
    using T = typename V::Value;
    constexpr std::size_t lane_count = V::Single::lane_count;
    constexpr std::size_t result_count = IsPack<decltype(f(RowPosition<V>{}))> ? 1 : 3;
    constexpr std::size_t batch_size = tuning::softmax_lane_totals_bytes / sizeof(T) / lane_count;
    alignas(cache_line_bytes)
        T totals[result_count + (Reduction::has_error_term ? 1 : 0)][lane_count == 1 ? 1 : batch_size * lane_count];
    T* const total_arrays[] = {totals[0], totals[sizeof totals > sizeof totals[0] ? 1 : 0], totals[result_count - 1]};
    for (std::size_t row = 0; row < shape.row_count; ++row) {
      const auto total = reduce_row<V, Reduction>(row, shape.get_row_length(row), destination, f);
      if constexpr (lane_count == 1) {
        store_terms(results, row, total);
      } else {
        const std::size_t index = row % batch_size;
        store_terms(total_arrays, index * lane_count, total);
        if (index + 1 != batch_size && row + 1 != shape.row_count) continue;
        for (std::size_t k = 0; k < result_count; ++k) {
          call_kernel<typename V::Backend>(ReduceLanes<Reduction>{}, &totals[k][0], total_arrays[1], index + 1,
                                           results[k] + (row - index),
                                           results[Reduction::has_error_term ? 1 : 0] + (row - index));
        }
      }
    }
  }

  // Unless partial accesses are free, or the row is shorter than a register, a row's last register overlaps the
  // previous one. It is computed first and stored last, which makes the overlap safe in place.
  template <IsPack V>
  ACTFN_KERNEL_INLINE static PartialRowPosition<V> get_last_position(std::size_t row, std::size_t length) {
    if (!V::Backend::has_masked_memory && length >= V::lane_count) [[likely]]
      return {row, length - V::lane_count};
    const std::size_t begin = (length - 1) / V::lane_count * V::lane_count;
    return {row, begin, length - begin};
  }

  // The registers of a row after its last whole pack V. R is the type of f's result for one register.
  template <IsPack V, class R>
  class Remainder {
    using Single = typename V::Single;

   public:
    // Calls consume(term, begin, end) for each register, where the lanes [begin, end) belong to no other register.
    template <class Destination, class F, class Consume>
    ACTFN_KERNEL_INLINE void compute(std::size_t row, std::size_t length, Destination destination, const F& f,
                                     const Consume& consume) {
      constexpr std::size_t lane_count = Single::lane_count;
      const std::size_t begin = length - length % V::lane_count;
      if (V::lane_count == 1 || begin == length) return;
      std::size_t next = (length - 1) / lane_count * lane_count;
      last_ = get_last_position<Single>(row, length);
      PartialRowPosition<Single> position = last_;
      for (bool is_last = true;; is_last = false) {
        const R term = f(position);
        if (is_last) {
          last_term_ = term;
        } else {
          store_if_requested(RowPosition<Single>{row, next}, destination, term);
        }
        consume(term, next - position.minor, position.count);
        if (V::register_count == 1 || next == begin) break;
        next -= lane_count;
        position = {row, next};
      }
    }

    template <class Destination>
    ACTFN_KERNEL_INLINE void store_last(Destination destination) const {
      if (last_.count != 0) store_if_requested(last_, destination, last_term_);
    }

   private:
    PartialRowPosition<Single> last_{0, 0, 0};
    R last_term_{};
  };

  // Returns a total for each lane of one register.
  template <IsPack V, class Reduction, class Destination, class F>
  ACTFN_KERNEL_INLINE static auto reduce_row(std::size_t row, std::size_t length, Destination destination, const F& f) {
    using Single = typename V::Single;
    using R = decltype(f(PartialRowPosition<Single>{}));
    constexpr Reduction combine;

    R first_group = make_identity<Reduction, R>();  // at most four registers
    Remainder<V, R> remainder;
    remainder.compute(row, length, destination, f,
                      [&](const R& terms, std::size_t begin, std::size_t end) ACTFN_KERNEL_LAMBDA {
                        const bool is_whole = end == Single::lane_count && (begin == 0 || !Reduction::is_sum);
                        first_group = combine(first_group, is_whole ? terms : mask_terms<Reduction>(terms, begin, end));
                      });

    // The registers of a pack are added as a tree, whose depth counts against the group's size.
    constexpr std::size_t group_size = Reduction::group_size - V::register_count / 2;
    const auto get_term = [&](std::size_t i) ACTFN_KERNEL_LAMBDA {
      const RowPosition<V> position{row, i * V::lane_count};
      const auto terms = f(position);
      store_if_requested(position, destination, terms);
      return map_terms(
          terms, [&](const V& term, int /*index*/) ACTFN_KERNEL_LAMBDA { return reduce_registers(term, combine); });
    };
    const auto total = reduce_in_groups<Reduction, group_size>(length / V::lane_count, get_term,
                                                               length % V::lane_count != 0, first_group);
    remainder.store_last(destination);
    return Reduction::finish_total(total);
  }
};

}  // namespace actfn::detail

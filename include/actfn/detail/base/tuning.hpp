// The sizes and thresholds that affect speed and stack use. They were measured on AMD Zen CPUs.
#pragma once

#include <cstddef>

#include "attributes.hpp"

namespace actfn::detail {

inline constexpr std::size_t cache_line_bytes = 64;

namespace tuning {

// An output of this size would be evicted before it is read, so it is written with non-temporal stores.
inline constexpr std::size_t min_nontemporal_output_bytes = std::size_t{32} << 20;
// For a shorter contiguous run, the store fence costs more than non-temporal stores save.
inline constexpr std::size_t min_nontemporal_run_elements = 2048;
// For inputs that are read from main memory.
inline constexpr std::size_t prefetch_distance_bytes = 1024;

// Elementwise: a shorter span takes the loop that is not unrolled. This is the size of the widest pack.
inline constexpr std::size_t min_unrolled_span_bytes = 256;
// Elementwise: the output of a span with at least this many packs is aligned first.
inline constexpr std::size_t min_aligned_span_packs = 8;
// Elementwise: strided rows up to this length are copied into a contiguous buffer of the size below.
inline constexpr std::size_t max_packed_row_elements = 31;
inline constexpr std::size_t packed_rows_buffer_bytes = 2048;

// Per-channel calls: the size of the table that holds one parameter for each element of a block.
inline constexpr std::size_t channel_table_elements = 1024;
// Per-channel calls: a channel of at least this size takes its parameter as a constant, with no table.
inline constexpr std::size_t min_long_channel_elements = 64;

// Gates of activations chosen by name: as fast as 512 in the cache, and faster from main memory.
inline constexpr std::size_t gate_block_elements = 256;

// Binary cross-entropy: the number of partial sums.
inline constexpr std::size_t loss_block_elements = 512;

// Softmax: the buffer for a block's tiles and exponentials. Half of a typical L1 data cache, or less in an
// unoptimised build, whose other frames are larger.
static constexpr std::size_t softmax_buffer_bytes = ACTFN_OPTIMIZED_BUILD ? 16384 : 8192;
// Softmax: the size of each array of per-row state, which limits the row count of a block.
inline constexpr std::size_t softmax_row_state_bytes = 384;
// Softmax: contiguous rows up to this length are transposed, so that each lane holds one row.
inline constexpr std::size_t max_transposed_row_elements = 48;
// Softmax: rows under this size, which must be at least a quad, are transposed in runs of several rows.
inline constexpr std::size_t min_separately_transposed_row_bytes = 24;
// Softmax: fewer short rows than this are not transposed.
inline constexpr std::size_t min_transposed_row_count = 5;
// Softmax: the forward call uses StripTask only for at least this many strips, of rows of up to this length.
inline constexpr std::size_t min_strip_count = 4;
inline constexpr std::size_t max_strip_row_elements = 32;
// Softmax: up to this many rows of up to this length run all their passes in one kernel.
inline constexpr std::size_t max_fused_row_count = 2;
inline constexpr std::size_t max_fused_row_elements = 256;
// Softmax: the size of the array of totals whose lanes are reduced together.
inline constexpr std::size_t softmax_lane_totals_bytes = 1024;
// Softmax: a block of contiguous rows. Its input and output must both stay in the L1 cache.
inline constexpr std::size_t softmax_row_block_bytes = 8192;
// Softmax along an outer axis: a slab at least this long and at most this wide is transposed into contiguous rows.
inline constexpr std::size_t min_transposed_slab_length = 48;
inline constexpr std::size_t max_transposed_slab_width = 127;

// Threads: for a smaller task, the executor's overhead exceeds the time saved.
inline constexpr std::size_t min_task_elements = std::size_t{1} << 17;

}  // namespace tuning
}  // namespace actfn::detail

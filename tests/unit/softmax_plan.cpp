#include <actfn/detail/softmax/plan.hpp>

#include "support/catch.hpp"

namespace actfn::detail {
namespace {

using enum SoftmaxAlgorithm;

constexpr SoftmaxCapabilities avx2{.column_pack_size = 16,
                                   .tile_capacity = 4096,
                                   .has_transposition = true,
                                   .has_column_kernel = true,
                                   .has_short_row_kernel = true};

constexpr SoftmaxShape make_rows(std::size_t row_count, std::size_t length) { return {row_count, length, 1, true}; }
constexpr SoftmaxShape make_slabs(std::size_t length, std::size_t inner) { return {9, length, inner, false}; }

TEST_CASE("select_algorithm transposes short rows if there are enough of them", "[plan]") {
  CHECK(select_algorithm(make_rows(1000, 10), avx2) == transposed_rows);
  CHECK(select_algorithm(make_rows(1000, 48), avx2) == transposed_rows);
  CHECK(select_algorithm(make_rows(1000, 49), avx2) == rows);
  CHECK(select_algorithm(make_rows(4, 10), avx2) == short_rows);
  CHECK(select_algorithm(make_rows(1000, 0), avx2) == rows);
  CHECK(select_algorithm({1000, 10, 1, true, false}, avx2) == rows);
  CHECK(select_algorithm(make_rows(1, 64), avx2) == fused_rows);
  CHECK(select_algorithm(make_rows(1, 257), avx2) == rows);
}

TEST_CASE("select_algorithm transposes long, narrow slabs", "[plan]") {
  CHECK(select_algorithm(make_slabs(200, 3), avx2) == transposed_slabs);
  CHECK(select_algorithm(make_slabs(10, 3), avx2) == columns);
  CHECK(select_algorithm(make_slabs(200, 1024), avx2) == columns);
}

TEST_CASE("select_algorithm selects only kernels that exist", "[plan]") {
  SoftmaxCapabilities capabilities = avx2;
  capabilities.has_short_row_kernel = false;
  CHECK(select_algorithm(make_rows(1, 10), capabilities) == transposed_rows);
  capabilities = avx2;
  capabilities.has_column_kernel = false;
  CHECK(select_algorithm(make_rows(1000, 10), capabilities) == short_rows);
  capabilities = avx2;
  capabilities.has_transposition = false;
  CHECK(select_algorithm(make_rows(1000, 10), capabilities) == rows);
  CHECK(select_algorithm(make_slabs(200, 3), capabilities) == columns);
}

TEST_CASE("count_strip_rows takes whole strips of short rows, if there are enough", "[plan]") {
  CHECK(count_strip_rows<float>(1000, 10, 8) == 992);
  CHECK(count_strip_rows<double>(1001, 32, 4) == 1000);
  CHECK(count_strip_rows<float>(1000, 33, 8) == 0);
  CHECK(count_strip_rows<float>(127, 10, 8) == 0);
}

template <class S>
void check_block_sizes() {
  using T = ComputeType<S>;
  constexpr std::size_t line_size = cache_line_bytes / sizeof(T);
  for (const std::size_t lane_count : {1UZ, line_size / 4, line_size / 2, line_size}) {
    for (std::size_t tile_count = 1; tile_count <= 5; ++tile_count) {
      const std::size_t capacity = tuning::softmax_buffer_bytes / sizeof(T) / tile_count / line_size * line_size;
      const std::size_t pack_size = lane_count == 1 ? 1 : 2 * lane_count;
      for (std::size_t length = 1; length < 9000; length += length / 8 + 1) {
        for (std::size_t inner = 1; inner < 600; inner += inner / 4 + 1) {
          const SoftmaxShape shape{1000, length, inner, inner == 1};
          const SoftmaxAlgorithm algorithm = select_algorithm(shape, {pack_size, capacity, lane_count > 1, true, true});
          const BlockSize size = select_block_size<S>(algorithm, shape, lane_count, capacity);
          std::size_t row_count = size.slab_count * size.column_count;
          if (algorithm == transposed_rows || algorithm == columns)
            row_count = divide_round_up(row_count, pack_size) * pack_size;
          const bool is_chunked = size.chunk_length < length;
          const bool is_valid = row_count != 0 && size.chunk_length != 0 && row_count * size.chunk_length <= capacity &&
                                row_count <= (is_chunked ? max_chunked_row_count<T> : RowState<T>::capacity) &&
                                !(is_chunked && algorithm == transposed_rows);
          if (!is_valid)
            FAIL("lane_count " << lane_count << ", capacity " << capacity << ", length " << length << ", inner "
                               << inner);
        }
      }
    }
  }
  SUCCEED();
}

TEST_CASE("Every block fits in the workspace", "[plan]") {
  check_block_sizes<float>();
  check_block_sizes<double>();
  check_block_sizes<Half<true>>();
}

}  // namespace
}  // namespace actfn::detail

// Contract 5: the peak stack use of a call, on every path through the kernels.
#include <algorithm>

#include "support/check.hpp"
#include "support/random_cases.hpp"

namespace test {
namespace {

constexpr std::size_t max_optimized_bytes = 32 << 10;
constexpr std::size_t max_unoptimized_bytes = 48 << 10;
// Over both limits, and under the 64 KiB stack that WebAssembly's linker gives a program.
constexpr std::size_t probe_bytes = 52 << 10;
constexpr unsigned char pattern = 0xa5;

// Fills the stack below the caller's frame with the pattern, and stores the lowest address of that region.
[[gnu::noinline]] void fill_stack(volatile std::uintptr_t& address) {
  volatile unsigned char region[probe_bytes];
  for (volatile unsigned char& byte : region) byte = pattern;
  address = reinterpret_cast<std::uintptr_t>(&region[0]);
}

// Returns how many bytes of the stack `call` overwrites, up to probe_bytes. If it returns a CallUsage, the frames above
// its frame_address do not count.
template <class Call>
[[gnu::noinline]] std::size_t measure_peak_stack(const Call& call) {
  volatile std::uintptr_t address = 0;
  fill_stack(address);
  const auto* const region = reinterpret_cast<const volatile unsigned char*>(address);
  std::uintptr_t end_address = address + probe_bytes;
  if constexpr (std::is_void_v<decltype(call())>) {
    call();
  } else {
    end_address = call().frame_address;
  }
  std::size_t unused_bytes = 0;
  while (unused_bytes < probe_bytes && region[unused_bytes] == pattern) ++unused_bytes;
  return unused_bytes == 0 ? probe_bytes : end_address - (address + unused_bytes);
}

[[gnu::noinline]] void use_20_kib_of_stack() {
  volatile unsigned char buffer[20 << 10];
  for (volatile unsigned char& byte : buffer) byte = 0;
}

TEST_CASE("The stack probe measures a frame of known size", "[stack]") {
  const std::size_t bytes = measure_peak_stack(use_20_kib_of_stack);
  CHECK(bytes >= 19 << 10);
  CHECK(bytes <= 21 << 10);
}

std::vector<Shape> make_shapes_of_all_paths(const OperatorInfo& op) {
  if (op.layout == Layout::one_row) return {{1, 3}, {1, 70}};
  // A span shorter than a register, an unrolled loop, packed rows; a short row, a tile, rows and chunks.
  std::vector<Shape> shapes{{1, 3}, {70, 5}, {2, 150}};
  if (is_softmax_family(op)) shapes.push_back({1, 4200});
  if (is_named(op, "softmax")) shapes.push_back({263, 2});  // pipelined strips
  if (op.layout == Layout::any_axis) {
    shapes.insert(shapes.end(), {{2, 5, 21, 3}, {1, 2, 200, 3}, {1, 60, 3, 3}, {1, 1500, 3, 3}});
  }
  return shapes;
}

TEST_CASE("A call uses at most 32 KiB of stack, or 48 KiB in an unoptimised build", "[stack]") {
  if (library::uses_sanitizer()) SKIP("a sanitizer pads every local variable");
  const std::size_t max_bytes = library::is_optimized() ? max_optimized_bytes : max_unoptimized_bytes;
  Random random(1);
  std::size_t peak_bytes = 0;
  for (const OperatorInfo& op : get_all_operators()) {
    for (const Shape& shape : make_shapes_of_all_paths(op)) {
      const TestInput test_input = make_input_with_special_values(op, shape, random);
      for (const std::size_t padding : {0UZ, 3UZ}) {
        if (padding != 0 && op.layout == Layout::one_row) continue;
        OperatorTester tester(op, test_input, {.as_rows = padding != 0, .padding = padding});
        check_on_all_backends(op, [&]() -> Failure {
          tester.run();  // the dynamic linker resolves the C library's functions on this first call
          const std::size_t bytes = measure_peak_stack([&] { tester.run(); });
          peak_bytes = std::max(peak_bytes, bytes);
          return bytes <= max_bytes ? "" : describe(test_input) + " uses " + std::to_string(bytes) + " bytes of stack";
        });
      }
    }
  }
  std::printf("peak stack: %zu bytes\n", peak_bytes);
}

TEST_CASE("Attention and the losses keep the stack limits with any options", "[stack]") {
  if (library::uses_sanitizer()) SKIP("a sanitizer pads every local variable");
  Random random(2);
  const auto generate_index = [&](std::size_t count) { return static_cast<std::size_t>(random() % count); };
  std::size_t peak_bytes = 0;
  const auto measure_case = [&](const auto& call) {
    for (const std::string& isa : get_backends()) {
      library::limit_isa(isa.c_str());
      library::run_case(call);
      peak_bytes = std::max(peak_bytes, measure_peak_stack([&] { return library::run_case(call).usage; }));
    }
  };
  for (std::size_t i = 0; i < scale_sample_count(200); ++i) {
    measure_case(make_attention_case(generate_index, random));
    measure_case(make_loss_case(generate_index, random));
  }
  CHECK(peak_bytes <= (library::is_optimized() ? max_optimized_bytes : max_unoptimized_bytes));
}

}  // namespace
}  // namespace test

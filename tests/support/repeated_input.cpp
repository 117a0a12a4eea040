#include "support/repeated_input.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

namespace test {

void check_repeated_input(const OperatorInfo& op, const TestInput& small, std::size_t repeats, bool in_place) {
  OperatorTester tester(op, small);
  const std::size_t element = get_format(op.type).bytes;
  const std::size_t size = small.shape.size() * repeats;
  const std::size_t period = small.shape.size() * element;

  // The output starts off a cache line, and a sentinel follows it.
  constexpr std::byte sentinel{0x7B};
  const std::size_t distance = in_place ? 0 : (size + 3) * element;
  const auto memory = std::make_unique_for_overwrite<std::byte[]>(distance + size * element + 1);
  std::byte* const y = memory.get() + distance;
  Arguments large = tester.arguments;
  large.operands[0] = {memory.get(), 1, size, size};
  large.operands[1] = {y, 1, size, size};
  large.extents[0] = static_cast<std::ptrdiff_t>(small.shape.outer * repeats);
  large.rank = small.shape.rank;

  check_on_all_backends(op, [&]() -> Failure {
    std::fill_n(y, size * element + 1, sentinel);
    for (std::size_t i = 0; i < repeats; ++i)
      std::memcpy(&memory[i * period], tester.arguments.operands[0].data, period);
    tester.run();
    op.call(large);
    for (std::size_t i = 0; i < repeats; ++i) {
      if (std::memcmp(y + i * period, tester.arguments.operands[1].data, period) != 0) {
        return describe(small) + ": repeat " + std::to_string(i) + " differs";
      }
    }
    return y[size * element] == sentinel ? "" : "wrote past the end";
  });
}

}  // namespace test

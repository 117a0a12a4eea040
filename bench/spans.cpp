// How a span call's time depends on the span: its length, its address, and the numbers in it.
#include <actfn/actfn.hpp>
#include <array>
#include <limits>
#include <mdspan>

#include "harness/benchmark_case.hpp"

namespace bench {
namespace {

void add_functions(const BenchmarkCase<>& benchmark_case, std::size_t y_offset = 0) {
  const auto add = [&](const char* name, auto f) {
    benchmark_case.add(
        name, [=](Operands<>& o) { o.y = get_uninitialized_buffer<float>(Buffer::y, o.x.size(), y_offset); },
        [=](const auto& o) { f(o.x, o.y); });
  };
  add("relu", actfn::relu);
  add("sigmoid", actfn::sigmoid);
  add("tanh", actfn::tanh);
  add("gelu", actfn::gelu);
  add("softplus", actfn::softplus);
  add("fast::sigmoid", actfn::fast::sigmoid);
  add("fast::tanh", actfn::fast::tanh);
  benchmark_case.add_memcpy();
}

void add_short_spans() {
  for (std::size_t size = 1; size <= 64; ++size) {
    const BenchmarkCase<> benchmark_case{"Short spans/" + format_count(size), size};
    add_functions(benchmark_case);
    benchmark_case.add_scalar_loop("cmath sigmoid", textbook::sigmoid);
  }
}

void add_alignments() {
  for (const std::size_t size : Sizes{255, 256, 4'093, 4'096, 70'001, 20'000'003}) {
    // malloc aligns to 16 bytes, which is 4 floats.
    for (const auto& [x_offset, y_offset] : {std::array<std::size_t, 2>{0, 0}, {4, 4}, {1, 0}, {3, 9}}) {
      const std::string row =
          format_count(size) + " at x + " + format_count(x_offset) + ", y + " + format_count(y_offset);
      add_functions({"Odd lengths and misaligned buffers/" + row, size, {.offset = x_offset}}, y_offset);
    }
  }
}

void add_distributions() {
  const auto add = [](const std::string& name, Inputs inputs) {
    add_functions({"Distribution of 4,096 inputs/" + name, 4096, inputs});
  };
  add("N(0, 3^2)", {});
  add("N(0, 0.01^2)", {0, 0.01});
  add("N(0, 1e-20^2)", {0, 1e-20});
  add("N(0, 30^2)", {0, 30});
  add("N(0, 1000^2)", {0, 1000});
  add("N(200, 3^2)", {200, 3});
  add("N(-95, 3^2)", {-95, 3});
  add("N(-200, 3^2)", {-200, 3});
  add("subnormal", {0, 1e-40});
  add("zero", {0, 0});
  add("-inf", {-std::numeric_limits<double>::infinity(), 0});
}

/// Non-temporal stores would be a loss if the next layer then had to fetch its input from memory.
void add_write_then_read() {
  static constexpr std::size_t chunk_size = 8192;  // always stored through the cache
  const auto read_output = [](const Operands<>& o) {
    for (std::size_t i = 0; i < o.y.size(); i += chunk_size)
      actfn::relu(o.y.subspan(i, chunk_size), o.z.first(chunk_size));
  };
  for (std::size_t size = mebi / 4; size <= 32 * mebi; size *= 2) {
    const BenchmarkCase<> benchmark_case{"A call whose output is read next/" + format_count(size), size};
    benchmark_case.add("one call", [=](const auto& o) {
      actfn::relu(o.x, o.y);
      read_output(o);
    });
    benchmark_case.add("in chunks", [=](const auto& o) {
      for (std::size_t i = 0; i < size; i += chunk_size)
        actfn::relu(o.x.subspan(i, chunk_size), o.y.subspan(i, chunk_size));
      read_output(o);
    });
  }
}

void add_mdspans(std::size_t rows, std::size_t columns) {
  const auto make_matrix = [=](std::span<float> data) { return std::mdspan(data.data(), rows, columns); };
  const BenchmarkCase<> benchmark_case{"mdspan/" + format_shape(rows, columns), rows * columns};
  benchmark_case.add_forward("sigmoid", actfn::sigmoid);
  benchmark_case.add("sigmoid, mdspan", [=](const auto& o) { actfn::sigmoid(make_matrix(o.x), make_matrix(o.y)); });
  benchmark_case.add("softmax", [=](const auto& o) { actfn::softmax(o.x, o.y, actfn::Axis{{rows, columns}}); });
  benchmark_case.add("softmax, mdspan", [=](const auto& o) { actfn::softmax(make_matrix(o.x), make_matrix(o.y), 1); });
}

}  // namespace

void register_benchmarks() {
  add_short_spans();
  add_alignments();
  add_distributions();
  add_write_then_read();
  add_mdspans(4, 8);
  add_mdspans(64, 1000);
  for (const std::size_t size : Sizes{32 * mebi, 100 * mebi, 320 * mebi})
    add_functions({"Beyond the last-level cache/" + format_count(size), size});
}

}  // namespace bench

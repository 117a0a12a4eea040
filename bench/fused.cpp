// Fused calls and strided views, each beside the plain span call of the activation inside it.
#include <actfn/actfn.hpp>

#include "harness/benchmark_case.hpp"

namespace bench {
namespace {

class MatrixBenchmarks {
 public:
  MatrixBenchmarks(std::size_t rows, std::size_t columns) : rows_(rows), columns_(columns) {}

  void add_gate(const char* name, auto gate, auto f) const {
    const BenchmarkCase<> benchmark_case = make_case(name, f);
    benchmark_case.add("forward", [=](const auto& o) { gate(o.x, o.w, o.y); });
    // The second half of x is the upstream gradient.
    const auto prepare = [](Operands<>& o) { o.x = make_random_buffer<float>(Buffer::x, 2 * o.w.size()); };
    const std::size_t size = benchmark_case.size;
    benchmark_case.add("backward", prepare,
                       [=](const auto& o) { gate.backward(o.x.first(size), o.w, o.x.last(size), o.y, o.z); });
    benchmark_case.add("backward_add", prepare,
                       [=](const auto& o) { gate.backward_add(o.x.first(size), o.w, o.x.last(size), o.y, o.z); });
    benchmark_case.add("halves of one row", prepare, [=, *this](const auto& o) {
      gate(actfn::Rows{o.x, rows_, columns_, 2 * columns_},
           actfn::Rows{o.x.subspan(columns_), rows_, columns_, 2 * columns_}, o.y);
    });
  }

  /// Biased and prelu both take a parameter for each column.
  void add_per_column(const char* name, auto call, auto f) const {
    const BenchmarkCase<> benchmark_case = make_case(name, f);
    const std::size_t n = columns_;
    benchmark_case.add("forward", [=](const auto& o) { call(o.x, o.w.first(n), o.y); });
    benchmark_case.add("backward", [=](const auto& o) { call.backward(o.x, o.w.first(n), o.w, o.y, o.z.first(n)); });
    benchmark_case.add("backward_add",
                       [=](const auto& o) { call.backward_add(o.x, o.w.first(n), o.w, o.y, o.z.first(n)); });
  }

  void add_padded(const char* name, auto f, auto... axis) const {
    const BenchmarkCase<> benchmark_case = make_case(name, f, axis...);
    const std::size_t stride = columns_ + 5;
    const auto prepare = [=, *this](Operands<>& o) { o = Operands<>{rows_ * stride}; };
    const auto make_rows = [=, *this](std::span<float> data) { return actfn::Rows{data, rows_, columns_, stride}; };
    benchmark_case.add("forward", prepare, [=](const auto& o) { f(make_rows(o.x), make_rows(o.y)); });
    benchmark_case.add("backward", prepare,
                       [=](const auto& o) { f.backward(make_rows(o.x), make_rows(o.w), make_rows(o.y)); });
  }

  void add_softmax_calls() const {
    using namespace actfn;
    const Axis axis{{rows_, columns_}};
    const std::size_t n = columns_;
    add_padded("softmax, padded rows", softmax, axis);

    const BenchmarkCase<> masked = make_case("masked_softmax", softmax, axis);
    masked.add("forward", [=](const auto& o) { masked_softmax(o.x, o.w.first(n), o.y, axis); });
    masked.add("backward", [=](const auto& o) { masked_softmax.backward(o.x, o.w.first(n), o.w, o.y, axis); });
    if (rows_ <= columns_) {
      const BenchmarkCase<> causal = make_case("causal_softmax", softmax, axis);
      causal.add_forward("forward", causal_softmax, Causal{rows_, columns_});
      causal.add_backward("backward", causal_softmax, Causal{rows_, columns_});
    }

    const BenchmarkCase<> loss = make_case("cross_entropy", softmax, axis);
    const auto targets = make_class_targets(rows_, columns_);
    loss.add("forward", [=](const auto& o) { benchmark::DoNotOptimize(cross_entropy(o.x, targets)); });
    loss.add("backward", [=](const auto& o) { benchmark::DoNotOptimize(cross_entropy(o.x, targets, o.y)); });
    make_case("sharded_softmax, as one row", softmax).add("forward", [](const auto& o) {
      sharded_softmax.finish(o.x, sharded_softmax.statistics(o.x), o.y);
    });
  }

 private:
  /// Also adds the plain calls of `f`.
  BenchmarkCase<> make_case(const char* name, auto f, auto... axis) const {
    BenchmarkCase<> benchmark_case{format_shape(rows_, columns_) + "/" + name, rows_ * columns_};
    benchmark_case.add_forward("plain", f, axis...);
    benchmark_case.add_backward("plain backward", f, axis...);
    return benchmark_case;
  }

  std::size_t rows_;
  std::size_t columns_;
};

}  // namespace

void register_benchmarks() {
  using namespace actfn;
  for (const MatrixBenchmarks& matrix :
       {MatrixBenchmarks{1, 8}, {500, 5}, {100, 24}, {150, 150}, {40, 3'072}, {5'000, 4'100}}) {
    matrix.add_gate("swiglu", swiglu, silu);
    matrix.add_gate("geglu", geglu, gelu);
    matrix.add_gate("reglu", reglu, relu);
    matrix.add_gate("glu", glu, sigmoid);
    matrix.add_per_column("Biased{gelu}", Biased{gelu}, gelu);
    matrix.add_per_column("Biased{relu}", Biased{relu}, relu);
    matrix.add_per_column("prelu", prelu, leaky_relu);
    matrix.add_padded("sigmoid, padded rows", sigmoid);
    matrix.add_softmax_calls();
  }
}

}  // namespace bench

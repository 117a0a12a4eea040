#include "compare/cases.hpp"

#include <array>

#include "harness/markdown.hpp"
#include "harness/operands.hpp"

namespace bench {

std::string BenchmarkCase::name() const {
  constexpr std::array types{" f32 ", " f64 ", " f16 ", " bf16 "};
  const bool along_rows = workload.rows > 1 || workload.op == Op::softmax;
  return function + types.at(static_cast<std::size_t>(workload.type)) +
         (along_rows ? format_shape(workload.rows, workload.columns) : format_count(workload.columns));
}

const std::vector<Group>& get_groups() {
  using enum Op;
  using enum Type;
  static const std::vector<Group> all{
      {"Sigmoid, tanh, softmax and the ReLUs",
       {
           {"relu", {relu, f32, 1, 4096}},
           {"leaky_relu", {leaky_relu, f32, 1, 4096}},
           {"relu", {relu, f32, 1, 32 * mebi}},
           {"sigmoid", {sigmoid, f32, 1, 24}},
           {"sigmoid", {sigmoid, f32, 1, 4096}},
           {"sigmoid", {sigmoid, f32, 1, 32 * mebi}},
           {"sigmoid", {sigmoid, f64, 1, 4096}},
           {"sigmoid backward", {sigmoid_backward, f32, 1, 4096}},
           {"tanh", {tanh, f32, 1, 24}},
           {"tanh", {tanh, f32, 1, 4096}},
           {"tanh", {tanh, f32, 1, 32 * mebi}},
           {"tanh", {tanh, f64, 1, 4096}},
           {"tanh backward", {tanh_backward, f32, 1, 4096}},
           {"softmax", {softmax, f32, 4096, 3}},
           {"softmax", {softmax, f32, 1024, 10}},
           {"softmax", {softmax, f32, 256, 64}},
           {"softmax", {softmax, f32, 128, 197}},
           {"softmax", {softmax, f32, 64, 1000}},
           {"softmax", {softmax, f32, 1, 128'256}},
           {"softmax", {softmax, f32, 256, 128'256}},
           {"softmax", {softmax, f64, 64, 1000}},
       }},
      {"Other functions and 16-bit types",
       {
           {"silu", {silu, f32, 1, 4096}},
           {"silu", {silu, f64, 1, 4096}},
           {"gelu", {gelu, f32, 1, 4096}},
           {"gelu backward", {gelu_backward, f32, 1, 4096}},
           {"gelu_tanh", {gelu_tanh, f32, 1, 4096}},
           {"elu", {elu, f32, 1, 4096}},
           {"softplus", {softplus, f32, 1, 4096}},
           {"mish", {mish, f32, 1, 4096}},
           {"log_softmax", {log_softmax, f32, 1024, 10}},
           {"log_softmax", {log_softmax, f32, 64, 1000}},
           {"sigmoid", {sigmoid, f16, 1, 65'536}},
           {"tanh", {tanh, f16, 1, 65'536}},
           {"silu", {silu, bf16, 1, 65'536}},
           {"gelu", {gelu, bf16, 1, 65'536}},
           {"softmax", {softmax, bf16, 64, 1000}},
           {"swiglu", {swiglu, f32, 1, 4096}},
       }},
      {"Fused calls",
       {
           {"gate", {gate, f32, 1, 4096}, "Eigen"},
           {"gate", {gate, f32, 1, 4096}, separate_calls},
           {"LSTM cell", {lstm, f32, 1, 40}, "Eigen"},
           {"LSTM cell", {lstm, f32, 1, 1024}, "Eigen"},
           {"LSTM cell", {lstm, f32, 1, 1024}, separate_calls},
           {"causal softmax", {causal_softmax, f32, 1024, 1024}, separate_calls},
           {"cross-entropy", {cross_entropy, f32, 1024, 10}, "libtorch"},
           {"cross-entropy", {cross_entropy, f32, 256, 50'257}, "libtorch"},
           {"binary cross-entropy", {binary_cross_entropy, f32, 1024, 10}, "libtorch"},
           {"binary cross-entropy", {binary_cross_entropy, f32, 256, 50'257}, "libtorch"},
       }},
      {"Against libtorch alone",
       {
           {"celu", {celu, f32, 1, 3000}, "libtorch"},
           {"threshold", {threshold, f32, 1, 3000}, "libtorch"},
           {"soft_shrink", {soft_shrink, f32, 1, 3000}, "libtorch"},
           {"hard_shrink", {hard_shrink, f32, 1, 3000}, "libtorch"},
           {"tanh_shrink", {tanh_shrink, f32, 1, 3000}, "libtorch"},
           {"exponential", {exponential, f32, 1, 3000}, "libtorch"},
           {"soft_cap", {soft_cap, f32, 1, 3000}, "libtorch"},
           {"Softplus{2}", {softplus_beta, f32, 1, 3000}, "libtorch"},
       }},
  };
  return all;
}

}  // namespace bench

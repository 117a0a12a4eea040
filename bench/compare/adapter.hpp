// The interface that each compared library implements. Every library is a module of its own, loaded at run time:
// several of them bundle different versions of the same dependencies, which would replace one another if they were
// linked together.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "compare/job.hpp"

namespace bench {

enum class Op {
  relu,
  leaky_relu,
  sigmoid,
  tanh,
  silu,
  gelu,
  gelu_tanh,
  elu,
  softplus,
  mish,
  celu,
  threshold,  // at 1, with a value of 0
  soft_shrink,
  hard_shrink,
  tanh_shrink,
  exponential,
  soft_cap,          // of 50
  softplus_beta,     // of 2
  sigmoid_backward,  // y = w f'(x)
  tanh_backward,
  gelu_backward,
  softmax,
  log_softmax,
  swiglu,                // y = silu(x) w
  gate,                  // y = tanh(x) sigmoid(w)
  lstm,                  // x holds the four gates and w the state; y gets the new state, then the output
  causal_softmax,        // row r sees columns 0 to r
  cross_entropy,         // y is the gradient of the mean loss
  binary_cross_entropy,  // likewise, with the targets in w
};

enum class Type { f32, f64, f16, bf16 };

struct Workload {
  Op op;
  Type type;
  std::size_t rows;
  std::size_t columns;
  void* x = nullptr;
  void* w = nullptr;
  void* y = nullptr;
  std::int64_t* targets = nullptr;

  std::size_t size() const { return rows * columns; }
};

/// The peers' modules include no header of actfn, so they need a bfloat16 of their own.
struct BFloat16 {
  BFloat16() = default;
  explicit BFloat16(double value) : BFloat16(static_cast<float>(value)) {}
  explicit BFloat16(float value) {
    const auto wide = std::bit_cast<std::uint32_t>(value);
    bits = static_cast<std::uint16_t>((wide + 0x7fff + (wide >> 16 & 1)) >> 16);
  }
  operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }
  std::uint16_t bits;
};

/// Calls f.operator()<T>() with the C++ type of the elements, under the names that a library has for the 16-bit ones.
template <class Half = _Float16, class BFloat16Type = BFloat16>
auto dispatch_on_type(Type type, auto f) {
  if (type == Type::f64) return f.template operator()<double>();
  if (type == Type::f16) return f.template operator()<Half>();
  if (type == Type::bf16) return f.template operator()<BFloat16Type>();
  return f.template operator()<float>();
}

inline std::size_t get_element_size(Type type) {
  return dispatch_on_type(type, []<class T>() { return sizeof(T); });
}

/// The candidate implementations of a workload with one library, or none if it has no such function.
using Jobs = std::vector<Job>;

enum class Role {
  actfn,
  peer,
  approximate_peer,     // documented as trading accuracy for speed; it counts like any other peer
  reference_operation,  // timed beside the others, but computes a different workload
};

struct LibraryAdapter {
  std::string name;
  Role role;
  std::string build;  // version and instruction set, as the library itself reports them
  Jobs (*prepare)(const Workload&);
};

inline std::string format_version(int major, int minor, int patch) {
  return std::to_string(major) + "." + std::to_string(minor) + "." + std::to_string(patch);
}

constexpr auto default_tier = "actfn";
constexpr auto fast_tier = "fast";
constexpr auto separate_calls = "separate calls";

constexpr bool capped_at_avx2 = ACTFN_COMPARE_AVX2;

/// The one symbol that a module exports.
extern "C" [[gnu::visibility("default")]] void register_adapters(std::vector<LibraryAdapter>& libraries);

}  // namespace bench

// For peers that offer mathematical functions rather than activations: the textbook formulas over their vectors.
#pragma once

#include "compare/adapter.hpp"
#include "harness/loops.hpp"

namespace bench::textbook {
namespace {

template <class V>
concept HasErf = requires(V x) { erf(x); };

template <class Simd, class T>
Jobs make_jobs(const Workload& p) {
  const T* x = static_cast<T*>(p.x);
  const T* w = static_cast<T*>(p.w);
  T* y = static_cast<T*>(p.y);
  const auto make_map_jobs = [y, size = p.size()](auto f, auto*... inputs) -> Jobs {
    return {make_job([=] { map<Simd>(f, size, y, inputs...); })};
  };
  using V = typename Simd::Vector;

  if (p.op == Op::sigmoid) return make_map_jobs(sigmoid, x);
  if (p.op == Op::tanh) return make_map_jobs(hyperbolic_tangent, x);
  if (p.op == Op::silu) return make_map_jobs(silu, x);
  if (p.op == Op::softmax) return {make_job([=] { softmax<Simd>(p.rows, p.columns, y, x); })};
  if constexpr (HasErf<V>) {
    if (p.op == Op::gelu) return make_map_jobs(gelu, x);
    if (p.op == Op::gelu_backward) return make_map_jobs(gelu_backward, x, w);
  }
  if constexpr (std::is_same_v<T, float>) {
    if (p.op == Op::relu) return make_map_jobs(relu, x);
    if (p.op == Op::leaky_relu) return make_map_jobs(leaky_relu, x);
    if (p.op == Op::gelu_tanh) return make_map_jobs(gelu_tanh, x);
    if (p.op == Op::elu) return make_map_jobs(elu, x);
    if (p.op == Op::softplus) return make_map_jobs(softplus, x);
    if (p.op == Op::mish) return make_map_jobs(mish, x);
    if (p.op == Op::sigmoid_backward) return make_map_jobs(sigmoid_backward, x, w);
    if (p.op == Op::tanh_backward) return make_map_jobs(tanh_backward, x, w);
    if (p.op == Op::swiglu) return make_map_jobs(swiglu, x, w);
    if (p.op == Op::log_softmax) return {make_job([=] { softmax<Simd, true>(p.rows, p.columns, y, x); })};
  }
  return {};
}

}  // namespace
}  // namespace bench::textbook

#include <dnnl_debug.h>

#include <array>
#include <dnnl.hpp>
#include <map>

#include "compare/adapter.hpp"

namespace bench {
namespace {

using dnnl::algorithm;
using dnnl::memory;

/// The C call takes its arguments ready-made, where the C++ one would convert a map every time.
Jobs make_primitive_jobs(const dnnl::engine& engine, const dnnl::primitive_desc& plan, const memory::desc& layout,
                         const std::map<int, void*>& buffers) {
  if (!plan) return {};
  std::vector<memory> memories;
  std::vector<dnnl_exec_arg_t> arguments;
  for (const auto& [role, data] : buffers) {
    arguments.push_back({role, memories.emplace_back(layout, engine, data).get()});
  }
  return {make_job([primitive = dnnl::primitive{plan}, stream = dnnl::stream{engine}, memories, arguments] {
    dnnl_primitive_execute(primitive.get(), stream.get(), static_cast<int>(arguments.size()), arguments.data());
  })};
}

Jobs prepare(const Workload& p) {
  static const dnnl::engine engine{dnnl::engine::kind::cpu, 0};
  using enum memory::data_type;
  const memory::desc layout{{static_cast<memory::dim>(p.rows), static_cast<memory::dim>(p.columns)},
                            std::array{f32, f64, f16, bf16}.at(static_cast<std::size_t>(p.type)),
                            memory::format_tag::ab};
  constexpr auto inference = dnnl::prop_kind::forward_inference;
  constexpr bool may_be_empty = true;  // a type that oneDNN lacks gives an empty plan instead of an exception
  const std::map<int, void*> unary{{DNNL_ARG_SRC, p.x}, {DNNL_ARG_DST, p.y}};

  using Forward = dnnl::eltwise_forward::primitive_desc;
  const auto forward = [&](algorithm kind, float alpha = 0) {
    return make_primitive_jobs(engine, Forward{engine, inference, kind, layout, layout, alpha, 0, {}, may_be_empty},
                               layout, unary);
  };
  const auto backward = [&](algorithm kind) {
    const Forward hint{engine, dnnl::prop_kind::forward_training, kind, layout, layout, 0.0F, 0.0F};
    return make_primitive_jobs(
        engine, dnnl::eltwise_backward::primitive_desc{engine, kind, layout, layout, layout, 0.0F, 0.0F, hint}, layout,
        {{DNNL_ARG_SRC, p.x}, {DNNL_ARG_DIFF_DST, p.w}, {DNNL_ARG_DIFF_SRC, p.y}});
  };
  const auto softmax = [&](algorithm kind) {
    using Plan = dnnl::softmax_forward::primitive_desc;
    return make_primitive_jobs(engine, Plan{engine, inference, kind, layout, layout, 1, {}, may_be_empty}, layout,
                               unary);
  };

  switch (p.op) {
    case Op::relu:
      return forward(algorithm::eltwise_relu);
    case Op::leaky_relu:
      return forward(algorithm::eltwise_relu, 0.01F);
    case Op::sigmoid:
      return forward(algorithm::eltwise_logistic);
    case Op::tanh:
      return forward(algorithm::eltwise_tanh);
    case Op::silu:
      return forward(algorithm::eltwise_swish, 1);
    case Op::gelu:
      return forward(algorithm::eltwise_gelu_erf);
    case Op::gelu_tanh:
      return forward(algorithm::eltwise_gelu_tanh);
    case Op::elu:
      return forward(algorithm::eltwise_elu, 1);
    case Op::softplus:
      return forward(algorithm::eltwise_soft_relu, 1);
    case Op::mish:
      return forward(algorithm::eltwise_mish);
    case Op::sigmoid_backward:
      return backward(algorithm::eltwise_logistic);
    case Op::tanh_backward:
      return backward(algorithm::eltwise_tanh);
    case Op::gelu_backward:
      return backward(algorithm::eltwise_gelu_erf);
    case Op::softmax:
      return softmax(algorithm::softmax_accurate);
    case Op::log_softmax:
      return softmax(algorithm::softmax_log);
    default:
      return {};
  }
}

}  // namespace

void register_adapters(std::vector<LibraryAdapter>& libraries) {
  const dnnl::version_t& release = *dnnl::version();
  const std::string isa = dnnl_cpu_isa2str(dnnl_get_effective_cpu_isa());
  libraries.push_back(
      {"oneDNN", Role::peer, format_version(release.major, release.minor, release.patch) + ", " + isa, prepare});
}

}  // namespace bench

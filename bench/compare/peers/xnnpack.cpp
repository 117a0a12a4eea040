#include <cpuinfo.h>
#include <xnnpack.h>

#include <limits>
#include <memory>
#include <stdexcept>

#include "compare/adapter.hpp"

namespace bench {
namespace {

void check_status(xnn_status status) {
  if (status != xnn_status_success) throw std::runtime_error("XNNPACK: status " + std::to_string(status));
}

Jobs make_operator_jobs(const Workload& p, auto create, auto set_up, auto... parameters) {
  xnn_operator_t created = nullptr;
  check_status(create(p.columns, p.columns, p.columns, parameters..., 0, &created));
  const std::shared_ptr<xnn_operator> op{created, xnn_delete_operator};
  check_status(set_up(op.get(), p.rows, static_cast<float*>(p.x), static_cast<float*>(p.y), nullptr));
  return {make_job([op] { xnn_run_operator(op.get(), nullptr); })};
}

Jobs prepare(const Workload& p) {
  if (p.type != Type::f32) return {};
  constexpr float infinity = std::numeric_limits<float>::infinity();
  switch (p.op) {
    case Op::relu:
      return make_operator_jobs(p, xnn_create_clamp_nc_f32, xnn_setup_clamp_nc_f32, 0.0F, infinity);
    case Op::leaky_relu:
      return make_operator_jobs(p, xnn_create_leaky_relu_nc_f32, xnn_setup_leaky_relu_nc_f32, 0.01F);
    case Op::sigmoid:
      return make_operator_jobs(p, xnn_create_sigmoid_nc_f32, xnn_setup_sigmoid_nc_f32);
    case Op::elu:
      return make_operator_jobs(p, xnn_create_elu_nc_f32, xnn_setup_elu_nc_f32, 1.0F);
    case Op::softmax:
      return make_operator_jobs(p, xnn_create_softmax_nc_f32, xnn_setup_softmax_nc_f32);
    default:
      return {};
  }
}

}  // namespace

void register_adapters(std::vector<LibraryAdapter>& libraries) {
  // XNNPACK has no cap of its own, but picks its kernels from what cpuinfo reports.
  cpuinfo_initialize();
#if ACTFN_COMPARE_AVX2
  cpuinfo_isa.avx512f = false;
#endif
  check_status(xnn_initialize(nullptr));
  libraries.push_back({"XNNPACK", Role::peer, cpuinfo_has_x86_avx512f() ? "AVX-512" : "no AVX-512", prepare});
}

}  // namespace bench

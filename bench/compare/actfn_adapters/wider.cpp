#include <actfn/elu.hpp>
#include <actfn/float16.hpp>
#include <actfn/gelu.hpp>
#include <actfn/gelu_tanh.hpp>
#include <actfn/mish.hpp>
#include <actfn/sigmoid.hpp>
#include <actfn/silu.hpp>
#include <actfn/softplus.hpp>
#include <actfn/tanh.hpp>

#include "compare/actfn_adapters/calls.hpp"

namespace bench {
namespace {

Jobs prepare_for_tier(const Workload& p, auto silu, auto gelu, auto gelu_tanh, auto softplus, auto mish) {
  if (p.type != Type::f32) return {};
  switch (p.op) {
    case Op::silu:
      return make_forward_jobs(p, silu);
    case Op::gelu:
      return make_forward_jobs(p, gelu);
    case Op::gelu_backward:
      return make_backward_jobs(p, gelu);
    case Op::gelu_tanh:
      return make_forward_jobs(p, gelu_tanh);
    case Op::softplus:
      return make_forward_jobs(p, softplus);
    case Op::mish:
      return make_forward_jobs(p, mish);
    default:
      return {};
  }
}

Jobs prepare_accurate(const Workload& p) {
  using namespace actfn;
  if (p.op == Op::elu) return make_forward_jobs(p, elu);
  if (p.op == Op::silu && p.type == Type::f64) return make_forward_jobs<double>(p, silu);
  if (p.op == Op::sigmoid && p.type == Type::f16) return make_forward_jobs<float16>(p, sigmoid);
  if (p.op == Op::tanh && p.type == Type::f16) return make_forward_jobs<float16>(p, actfn::tanh);
  if (p.op == Op::silu && p.type == Type::bf16) return make_forward_jobs<bfloat16>(p, silu);
  if (p.op == Op::gelu && p.type == Type::bf16) return make_forward_jobs<bfloat16>(p, gelu);
  return prepare_for_tier(p, silu, gelu, gelu_tanh, softplus, mish);
}

Jobs prepare_fast(const Workload& p) {
  using namespace actfn::fast;
  return prepare_for_tier(p, silu, gelu, gelu_tanh, softplus, mish);
}

}  // namespace

void register_adapters(std::vector<LibraryAdapter>& libraries) {
  register_tiers(libraries, prepare_accurate, prepare_fast);
}

}  // namespace bench

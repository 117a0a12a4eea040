#include <actfn/leaky_relu.hpp>
#include <actfn/relu.hpp>
#include <actfn/sigmoid.hpp>
#include <actfn/tanh.hpp>

#include "compare/actfn_adapters/calls.hpp"

namespace bench {
namespace {

Jobs prepare_for_tier(const Workload& p, auto sigmoid, auto tanh) {
  if (p.type != Type::f32) return {};
  switch (p.op) {
    case Op::sigmoid:
      return make_forward_jobs(p, sigmoid);
    case Op::tanh:
      return make_forward_jobs(p, tanh);
    case Op::sigmoid_backward:
      return make_backward_jobs(p, sigmoid);
    case Op::tanh_backward:
      return make_backward_jobs(p, tanh);
    default:
      return {};
  }
}

Jobs prepare_accurate(const Workload& p) {
  if (p.op == Op::relu) return make_forward_jobs(p, actfn::relu);
  if (p.op == Op::leaky_relu) return make_forward_jobs(p, actfn::leaky_relu);
  if (p.op == Op::sigmoid && p.type == Type::f64) return make_forward_jobs<double>(p, actfn::sigmoid);
  if (p.op == Op::tanh && p.type == Type::f64) return make_forward_jobs<double>(p, actfn::tanh);
  return prepare_for_tier(p, actfn::sigmoid, actfn::tanh);
}

Jobs prepare_fast(const Workload& p) { return prepare_for_tier(p, actfn::fast::sigmoid, actfn::fast::tanh); }

}  // namespace

void register_adapters(std::vector<LibraryAdapter>& libraries) {
  register_tiers(libraries, prepare_accurate, prepare_fast);
}

}  // namespace bench

// The functions that, among the peers, are timed in libtorch only.
#include <actfn/actfn.hpp>

#include "compare/actfn_adapters/calls.hpp"

namespace bench {
namespace {

Jobs prepare(const Workload& p) {
  if (p.op == Op::celu) return make_forward_jobs(p, actfn::celu);
  if (p.op == Op::threshold) return make_forward_jobs(p, actfn::threshold);
  if (p.op == Op::soft_shrink) return make_forward_jobs(p, actfn::soft_shrink);
  if (p.op == Op::hard_shrink) return make_forward_jobs(p, actfn::hard_shrink);
  if (p.op == Op::tanh_shrink) return make_forward_jobs(p, actfn::tanh_shrink);
  if (p.op == Op::exponential) return make_forward_jobs(p, actfn::exponential);
  if (p.op == Op::soft_cap) return make_forward_jobs(p, actfn::soft_cap);
  if (p.op == Op::softplus_beta) return make_forward_jobs(p, actfn::Softplus{2});
  return {};
}

}  // namespace

void register_adapters(std::vector<LibraryAdapter>& libraries) {
  register_tiers(libraries, prepare, [](const Workload& /*workload*/) { return Jobs{}; });
}

}  // namespace bench

#include <actfn/float16.hpp>
#include <actfn/log_softmax.hpp>
#include <actfn/softmax.hpp>

#include "compare/actfn_adapters/calls.hpp"

namespace bench {
namespace {

template <class T = float>
Jobs make_row_jobs(const Workload& p, auto f) {
  return make_forward_jobs<T>(p, f, actfn::Axis{{p.rows, p.columns}});
}

Jobs prepare_accurate(const Workload& p) {
  if (p.op == Op::log_softmax) return make_row_jobs(p, actfn::log_softmax);
  if (p.op != Op::softmax) return {};
  if (p.type == Type::f64) return make_row_jobs<double>(p, actfn::softmax);
  if (p.type == Type::bf16) return make_row_jobs<actfn::bfloat16>(p, actfn::softmax);
  return make_row_jobs(p, actfn::softmax);
}

Jobs prepare_fast(const Workload& p) {
  return p.op == Op::softmax && p.type == Type::f32 ? make_row_jobs(p, actfn::fast::softmax) : Jobs{};
}

}  // namespace

void register_adapters(std::vector<LibraryAdapter>& libraries) {
  register_tiers(libraries, prepare_accurate, prepare_fast);
}

}  // namespace bench

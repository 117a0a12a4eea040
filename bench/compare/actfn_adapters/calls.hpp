// actfn's side of the comparison, through its public calls. It is split into modules so that each rebuilds quickly.
#pragma once

#include <actfn/isa.hpp>
#include <span>

#include "compare/adapter.hpp"

namespace bench {

template <class T>
std::span<T> make_span(void* data, const Workload& p, std::size_t part = 0) {
  return {static_cast<T*>(data) + part * p.size(), p.size()};
}

/// f(x, y, extra_arguments...)
template <class T = float>
Jobs make_forward_jobs(const Workload& p, auto f, auto... extra_arguments) {
  return {make_job([=, x = make_span<const T>(p.x, p), y = make_span<T>(p.y, p)] { f(x, y, extra_arguments...); })};
}

/// f(x, w, y)
Jobs make_binary_jobs(const Workload& p, auto f) {
  return {make_job([=, x = make_span<const float>(p.x, p), w = make_span<const float>(p.w, p),
                    y = make_span<float>(p.y, p)] { f(x, w, y); })};
}

Jobs make_backward_jobs(const Workload& p, auto f) {
  return make_binary_jobs(p, [f](auto x, auto dy, auto dx) { f.backward(x, dy, dx); });
}

inline void register_tiers(std::vector<LibraryAdapter>& libraries, Jobs (*prepare_accurate)(const Workload&),
                           Jobs (*prepare_fast)(const Workload&)) {
  if (capped_at_avx2) actfn::limit_isa("avx2");
  libraries.push_back({default_tier, Role::actfn, std::string{actfn::isa()}, prepare_accurate});
  libraries.push_back({fast_tier, Role::actfn, "", prepare_fast});
}

}  // namespace bench

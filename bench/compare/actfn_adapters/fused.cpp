#include <actfn/actfn.hpp>
#include <algorithm>
#include <limits>
#include <utility>

#include "compare/actfn_adapters/calls.hpp"

namespace bench {
namespace {

struct LstmCell {
  explicit LstmCell(const Workload& p)
      : input(make_span<float>(p.x, p, 0)),
        forget(make_span<float>(p.x, p, 1)),
        candidate(make_span<float>(p.x, p, 2)),
        output(make_span<float>(p.x, p, 3)),
        state(make_span<float>(p.w, p)),
        next(make_span<float>(p.y, p, 0)),
        hidden(make_span<float>(p.y, p, 1)) {}

  std::span<const float> input, forget, candidate, output, state;
  std::span<float> next, hidden;
};

template <class Sigmoid, class Tanh>
Jobs prepare_for_tier(const Workload& p) {
  if (p.op == Op::gate) return make_binary_jobs(p, actfn::Gated{Tanh{}, Sigmoid{}});
  if (p.op != Op::lstm) return {};
  return {make_job([cell = LstmCell{p}] {
    actfn::transform(cell.input, cell.forget, cell.candidate, cell.output, cell.state, cell.next, cell.hidden,
                     [](auto i, auto f, auto g, auto o, auto c) {
                       const auto next = Sigmoid{}(f)*c + Sigmoid{}(i)*Tanh{}(g);
                       return std::pair{next, Sigmoid{}(o)*Tanh{}(next)};
                     });
  })};
}

Jobs prepare_accurate(const Workload& p) {
  if (p.op == Op::swiglu) return make_binary_jobs(p, actfn::swiglu);
  if (p.op == Op::causal_softmax) return make_forward_jobs(p, actfn::causal_softmax, actfn::Causal{p.rows, p.columns});
  if (p.op == Op::cross_entropy) {
    return make_forward_jobs(p, [targets = std::span{p.targets, p.rows}](auto logits, auto gradient) {
      static_cast<void>(actfn::cross_entropy(logits, targets, gradient));
    });
  }
  if (p.op == Op::binary_cross_entropy) {
    return make_binary_jobs(p, [](auto logits, auto targets, auto gradient) {
      static_cast<void>(actfn::binary_cross_entropy(logits, targets, gradient));
    });
  }
  return prepare_for_tier<actfn::Sigmoid<>, actfn::Tanh<>>(p);
}

/// The span calls that a fused call replaces. The gate and the LSTM cell omit the arithmetic between them.
Jobs prepare_separate_calls(const Workload& p) {
  if (p.op == Op::gate) {
    return make_binary_jobs(p, [](auto a, auto b, auto y) {
      actfn::tanh(a, y);
      actfn::sigmoid(b, y);
    });
  }
  if (p.op == Op::lstm) {
    return {make_job([cell = LstmCell{p}] {
      for (const auto gate : {cell.input, cell.forget, cell.output}) actfn::sigmoid(gate, cell.next);
      for (const auto value : {cell.candidate, cell.state}) actfn::tanh(value, cell.hidden);
    })};
  }
  if (p.op != Op::causal_softmax) return {};
  // The scores are masked in place, the cheapest way, and in w, since the other implementations read x.
  return {make_job([p, scores = make_span<float>(p.w, p), y = make_span<float>(p.y, p)] {
    for (std::size_t row = 0; row < p.rows; ++row) {
      std::ranges::fill(scores.subspan(row * p.columns, p.columns).subspan(row + 1),
                        -std::numeric_limits<float>::infinity());
    }
    actfn::softmax(scores, y, actfn::Axis{{p.rows, p.columns}});
  })};
}

}  // namespace

void register_adapters(std::vector<LibraryAdapter>& libraries) {
  register_tiers(libraries, prepare_accurate, prepare_for_tier<actfn::fast::Sigmoid<>, actfn::fast::Tanh<>>);
  libraries.push_back({separate_calls, Role::reference_operation, "", prepare_separate_calls});
}

}  // namespace bench

#include <Eigen/Core>
#include <unsupported/Eigen/SpecialFunctions>

#include "compare/adapter.hpp"
#include "harness/loops.hpp"

namespace bench {
namespace {

using Eigen::Index;

template <class T>
using Vector = Eigen::Map<Eigen::ArrayX<T>, Eigen::AlignedMax>;
template <class T>
using Matrix = Eigen::Map<Eigen::ArrayXX<T>, Eigen::AlignedMax>;  // column-major: a column holds one softmax

template <class T>
Vector<T> map_vector(void* data, const Workload& p) {
  return {static_cast<T*>(data), static_cast<Index>(p.size())};
}

template <class T>
Matrix<T> map_matrix(void* data, const Workload& p) {
  return {static_cast<T*>(data), static_cast<Index>(p.columns), static_cast<Index>(p.rows)};
}

/// One job for each formula. A 16-bit array is computed both as it is and through float.
template <class T>
Jobs make_elementwise_jobs(const Workload& p, auto... formulas) {
  const auto x = map_vector<T>(p.x, p), w = map_vector<T>(p.w, p);
  auto y = map_vector<T>(p.y, p);
  Jobs jobs{make_job([=]() mutable { y = formulas(x, w); })...};
  if constexpr (sizeof(T) == 2) {
    (jobs.push_back(make_job([=]() mutable { y = formulas(x.template cast<float>(), w).template cast<T>(); })), ...);
  }
  return jobs;
}

template <class X>
auto constant(const X&, double value) {
  return static_cast<typename X::Scalar>(value);
}

auto normal_cdf(const auto& x) {
  return (x * constant(x, std::numbers::sqrt2 / 2)).erf() * constant(x, 0.5) + constant(x, 0.5);
}

/// Eigen has no temporaries inside an expression, so a formula that uses a value twice goes through its packets.
template <class Formula>
struct OnPackets {
  template <class Packet>
  Packet packetOp(const Packet& x) const {
    return Formula{}(x);
  }
  float operator()(float x) const { return packetOp(x); }
};

struct Mish {
  template <class Packet>
  Packet operator()(const Packet& x) const {
    using namespace Eigen::internal;
    const Packet e = pexp(x), two = pset1<Packet>(2);
    const Packet n = pmul(e, padd(e, two));
    return pdiv(pmul(x, n), padd(n, two));
  }
};

struct SigmoidDerivative {
  template <class Packet>
  Packet operator()(const Packet& x) const {
    using namespace Eigen::internal;
    const Packet y = scalar_logistic_op<float>{}.packetOp(x);
    return pnmadd(y, y, y);
  }
};

}  // namespace
}  // namespace bench

template <class Formula>
struct Eigen::internal::functor_traits<bench::OnPackets<Formula>> : functor_traits<scalar_logistic_op<float>> {};

namespace bench {
namespace {

/// A row at a time suits long rows; for short ones, the exponentials of all rows are taken as one flat array.
template <class T, bool logarithm>
Jobs softmax(const Workload& p) {
  using ComputeType = textbook::ComputeType<T>;
  const auto x = map_matrix<T>(p.x, p);
  auto y = map_matrix<T>(p.y, p);
  Jobs jobs{make_job([=, shifted_exps = Eigen::ArrayX<ComputeType>(x.rows())]() mutable {
    for (Index i = 0; i < x.cols(); ++i) {
      const auto row = x.col(i).template cast<ComputeType>();
      const ComputeType row_max = row.maxCoeff();
      if constexpr (logarithm) {
        y.col(i) = row - (row_max + std::log((row - row_max).exp().sum()));
      } else {
        shifted_exps = (row - row_max).exp();
        y.col(i) = (shifted_exps * (1 / shifted_exps.sum())).template cast<T>();
      }
    }
  })};
  if constexpr (sizeof(T) > 2) {
    jobs.push_back(make_job([=, sums = Eigen::Array<T, 1, Eigen::Dynamic>(x.cols()),
                             row_maxima = Eigen::Array<T, 1, Eigen::Dynamic>(x.cols())]() mutable {
      row_maxima = x.colwise().maxCoeff();
      y = x.rowwise() - row_maxima;
      y = y.exp();
      sums = y.colwise().sum();
      if constexpr (logarithm) {
        row_maxima += sums.log();
        y = x.rowwise() - row_maxima;
      } else {
        sums = sums.inverse();
        y.rowwise() *= sums;
      }
    }));
  }
  return jobs;
}

Jobs lstm(const Workload& p) {
  const auto map_segment = [&](void* data, std::size_t index) {
    return Eigen::Map<Eigen::ArrayXf>{static_cast<float*>(data) + index * p.size(), static_cast<Index>(p.size())};
  };
  return {make_job([input = map_segment(p.x, 0), forget = map_segment(p.x, 1), candidate = map_segment(p.x, 2),
                    output = map_segment(p.x, 3), state = map_segment(p.w, 0), next = map_segment(p.y, 0),
                    hidden = map_segment(p.y, 1)]() mutable {
    next = forget.logistic() * state + input.logistic() * candidate.tanh();
    hidden = output.logistic() * next.tanh();
  })};
}

Jobs prepare_float_only(const Workload& p) {
  const auto make_jobs = [&](auto... formulas) { return make_elementwise_jobs<float>(p, formulas...); };
  static constexpr auto scale = static_cast<float>(textbook::gelu_scale),
                        cubic = static_cast<float>(textbook::gelu_cubic);
  switch (p.op) {
    case Op::relu:
      return make_jobs([](auto& x, auto&) { return x.max(0.0F); });
    case Op::leaky_relu:
      return make_jobs([](auto& x, auto&) { return x.max(x * 0.01F); });
    case Op::elu:
      return make_jobs([](auto& x, auto&) { return x.max(x.min(0.0F).exp() - 1); });
    case Op::softplus:
      return make_jobs([](auto& x, auto&) { return (x.exp() + 1).log(); });
    case Op::mish:
      return make_jobs([](auto& x, auto&) { return x.unaryExpr(OnPackets<Mish>{}); });
    case Op::gelu_tanh:
      return make_jobs([](auto& x, auto&) { return x * ((x * (x.square() * cubic + scale)).tanh() * 0.5F + 0.5F); });
    case Op::sigmoid_backward:
      return make_jobs([](auto& x, auto& dy) { return dy * x.unaryExpr(OnPackets<SigmoidDerivative>{}); });
    case Op::tanh_backward:
      return make_jobs([](auto& x, auto& dy) { return dy * (1 - x.tanh().square()); });
    case Op::gelu_backward:
      return make_jobs(
          [](auto& x, auto& dy) { return dy * (normal_cdf(x) + x * (scale / 2) * (x.square() * -0.5F).exp()); });
    case Op::swiglu:
      return make_jobs([](auto& x, auto& up) { return x * x.logistic() * up; },
                       [](auto& x, auto& up) { return x * up / ((-x).exp() + 1); });
    case Op::gate:
      return make_jobs([](auto& a, auto& b) { return a.tanh() * b.logistic(); });
    case Op::log_softmax:
      return softmax<float, true>(p);
    case Op::lstm:
      return lstm(p);
    default:
      return {};
  }
}

Jobs prepare(const Workload& p) {
  return dispatch_on_type<Eigen::half, Eigen::bfloat16>(p.type, [&]<class T>() {
    const auto make_jobs = [&](auto... formulas) { return make_elementwise_jobs<T>(p, formulas...); };
    switch (p.op) {
      case Op::sigmoid:
        return make_jobs([](const auto& x, auto&) { return x.logistic(); },
                         [](const auto& x, auto&) { return ((-x).exp() + constant(x, 1)).inverse(); });
      case Op::tanh:
        return make_jobs([](const auto& x, auto&) { return x.tanh(); });
      case Op::silu:
        return make_jobs([](const auto& x, auto&) { return x * x.logistic(); },
                         [](const auto& x, auto&) { return x / ((-x).exp() + constant(x, 1)); });
      case Op::gelu:
        return make_jobs([](const auto& x, auto&) { return x * normal_cdf(x); });
      case Op::softmax:
        return softmax<T, false>(p);
      default:
        return prepare_float_only(p);
    }
  });
}

}  // namespace

void register_adapters(std::vector<LibraryAdapter>& libraries) {
  const std::string width = std::to_string(8 * sizeof(Eigen::internal::packet_traits<float>::type));
  libraries.push_back({"Eigen", Role::peer, EIGEN_VERSION_STRING ", " + width + "-bit packets", prepare});
}

}  // namespace bench

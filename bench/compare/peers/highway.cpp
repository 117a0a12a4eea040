// Highway is registered twice: with its accurate functions, and with its approximations (errors up to 2e-4, in double
// too).
#include <hwy/highway.h>
// The maths headers need highway.h first.
#include <hwy/contrib/math/fast_math-inl.h>
#include <hwy/contrib/math/math-inl.h>

#include "compare/peers/from_formulas.hpp"

namespace bench {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// A Highway vector under the names of <cmath>.
template <class T, bool fast>
struct Number {
  using value_type = T;
  static constexpr hn::ScalableTag<T> tag{};
  using Raw = hn::Vec<decltype(tag)>;

  Number(Raw vector) : raw(vector) {}
  explicit Number(T scalar) : raw(hn::Set(tag, scalar)) {}

  friend Number operator-(Number a) { return hn::Neg(a.raw); }
  friend Number operator+(Number a, Number b) { return hn::Add(a.raw, b.raw); }
  friend Number operator-(Number a, Number b) { return hn::Sub(a.raw, b.raw); }
  friend Number operator*(Number a, Number b) { return hn::Mul(a.raw, b.raw); }
  friend Number operator/(Number a, Number b) { return hn::Div(a.raw, b.raw); }
  friend auto operator>(Number a, Number b) { return hn::Gt(a.raw, b.raw); }
  friend Number select(hn::Mask<decltype(tag)> mask, Number a, Number b) { return hn::IfThenElse(mask, a.raw, b.raw); }
  friend Number max(Number a, Number b) { return hn::Max(a.raw, b.raw); }
  friend Number exp(Number a) { return fast ? hn::FastExp<false>(tag, a.raw) : hn::Exp(tag, a.raw); }
  friend Number log(Number a) { return fast ? hn::FastLog<false>(tag, a.raw) : hn::Log(tag, a.raw); }
  friend Number tanh(Number a) { return fast ? hn::FastTanh(tag, a.raw) : hn::Tanh(tag, a.raw); }

  Raw raw;
};

template <class T, bool fast>
struct Vectors {
  using ComputeType = textbook::ComputeType<T>;
  using Vector = Number<ComputeType, fast>;
  static constexpr hn::ScalableTag<ComputeType> tag{};
  static constexpr hn::Rebind<T, decltype(tag)> stored{};
  static constexpr std::size_t lanes = hn::MaxLanes(tag);

  static Vector load(const T* source) { return widen(hn::LoadU(stored, source)); }
  static Vector load(const T* source, std::size_t count, ComputeType fill) {
    return hn::IfThenElse(hn::FirstN(tag, count), widen(hn::LoadN(stored, source, count)), hn::Set(tag, fill));
  }
  static void store(Vector value, T* destination) { hn::StoreU(narrow(value), stored, destination); }
  static void store(Vector value, T* destination, std::size_t count) {
    hn::StoreN(narrow(value), stored, destination, count);
  }
  static ComputeType reduce_max(Vector value) { return hn::ReduceMax(tag, value.raw); }
  static ComputeType reduce_sum(Vector value) { return hn::ReduceSum(tag, value.raw); }

 private:
  static auto widen(auto vector) {
    if constexpr (sizeof(T) == 2) {
      return hn::PromoteTo(tag, vector);
    } else {
      return vector;
    }
  }
  static auto narrow(Vector value) {
    if constexpr (sizeof(T) == 2) {
      return hn::DemoteTo(stored, value.raw);
    } else {
      return value.raw;
    }
  }
};

template <bool fast>
Jobs prepare(const Workload& p) {
  return dispatch_on_type<hwy::float16_t, hwy::bfloat16_t>(
      p.type, [&]<class T>() { return textbook::make_jobs<Vectors<T, fast>, T>(p); });
}

}  // namespace

void register_adapters(std::vector<LibraryAdapter>& libraries) {
  const std::string build = format_version(HWY_MAJOR, HWY_MINOR, HWY_PATCH) + ", " + hwy::TargetName(HWY_TARGET);
  libraries.push_back({"Highway", Role::peer, build, prepare<false>});
  libraries.push_back({"Highway Fast", Role::approximate_peer, build, prepare<true>});
}

}  // namespace bench

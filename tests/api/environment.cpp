// Compatibility with a user's program: its macros, floating-point modes and its own types.
#include <cfenv>
#include <cstdint>

#include "api/common.hpp"

// Qt's keywords and Unreal Engine's macros. tests/integration/platform/headers covers the system headers.
#include <atomic>
#include <span>
#include <thread>
#define slots
#define signals public
#define emit
#define foreach(variable, container) for (variable : container)
#define forever for (;;)
#define check(condition) static_assert(false)
#define checkf(condition, ...) static_assert(false)
#define verify(condition) static_assert(false)
#define ensure(condition) static_assert(false)
#define unimplemented() static_assert(false)
#define TEXT(text) u##text
#define PI 3.14159265F
#define FORCEINLINE inline
#define RESTRICT

#include <actfn/by_name.hpp>
#include <actfn/parallel.hpp>

namespace test {
namespace {

struct Layer {
  int width;
  actfn::Step<> step = {};
  actfn::LeakyRelu<> leaky_relu = {};
  actfn::Elu<> elu = {};
  actfn::Silu<> silu = {};
  actfn::fast::Silu<> fast_silu = {};
  actfn::HardSigmoid<> hard_sigmoid = {};
  actfn::HardTanh<> hard_tanh = {};
  actfn::Softmax<> softmax = {};
  actfn::fast::Softmax<> fast_softmax = {};
  actfn::LogSoftmax<> log_softmax = {};
  actfn::MaskedSoftmax<> masked_softmax = {};
  actfn::CausalSoftmax<> causal_softmax = {};
  actfn::ShardedSoftmax<> sharded_softmax = {};
  actfn::CrossEntropy<> cross_entropy = {};
  actfn::AnyActivation any = {};
};

TEST_CASE("Every functor has an implicit default constructor", "[environment]") {
  const Layer layer{64};
  CHECK(layer.leaky_relu(-100.0) == -1);
  CHECK(layer.hard_tanh(-100.0) == -1);
  CHECK(layer.any.name() == "linear");
  STATIC_REQUIRE_FALSE(std::is_convertible_v<double, actfn::LeakyRelu<>>);
}

struct NamedRelu : actfn::Relu<> {
  const char* name() const { return "relu"; }
};

TEST_CASE("A functor may have a name() of its own", "[environment]") {
  Floats y(2);
  actfn::Biased{NamedRelu{}}(Floats{-2, 2}, Floats{1}, y);
  CHECK(y == Floats{0, 3});
  actfn::Gated{NamedRelu{}, actfn::linear}(y, y, y);
  CHECK(y == Floats{0, 9});
}

struct FrameworkBfloat16 {
  std::uint16_t bits;
};

[[gnu::noinline]] float store_then_load(FrameworkBfloat16* framework, actfn::bfloat16* cast) {
  *cast = actfn::bfloat16(1.0F);
  *framework = {0x4000};
  return *cast;
}

TEST_CASE("A 16-bit element may alias a framework's own type", "[environment]") {
  FrameworkBfloat16 element{};
  void* volatile data = &element;
  CHECK(store_then_load(&element, static_cast<actfn::bfloat16*>(data)) == 2);
}

TEST_CASE("The unused lanes of a short span raise no floating-point exception", "[environment]") {
  for_each_backend([] {
    for (std::size_t size = 1; size < 300; ++size) {
      Floats values(size, 2);
      std::feclearexcept(FE_ALL_EXCEPT);
      actfn::transform(values, values, [](auto v) { return 1 / v; });
      REQUIRE(std::fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW) == 0);
    }
  });
}

TEST_CASE("A parameter that overflows float throws without a floating-point exception", "[environment]") {
  const volatile double parameter = 1e39;
  std::feclearexcept(FE_ALL_EXCEPT);
  CHECK_THROWS_AS(actfn::LeakyRelu{parameter}(1.0F), std::invalid_argument);
  CHECK_THROWS_AS(actfn::HardSigmoid{parameter}(1.0F), std::invalid_argument);
  CHECK(std::fetestexcept(FE_OVERFLOW) == 0);
}

TEST_CASE("sigmoid reaches 0 when rounding upwards", "[environment]") {
  for_each_backend([] {
    const Floats x{-120, -std::numeric_limits<float>::infinity()};
    std::fesetround(FE_UPWARD);
    const Floats y = compute_output(actfn::sigmoid, x);
    std::fesetround(FE_TONEAREST);
    CHECK(y[0] <= std::numeric_limits<float>::denorm_min());
    CHECK(y[1] == 0);
  });
}

TEST_CASE("A pool's threads compute in the caller's floating-point mode, and keep their own", "[environment]") {
  int mode_after_tasks = -1;
  const auto run_in_default_mode = [&](std::size_t task_count, const auto& task) {
    std::thread([&] {
      std::fesetenv(FE_DFL_ENV);
      for (std::size_t i = 0; i < task_count; ++i) task(i);
      mode_after_tasks = std::fegetround();
    }).join();
  };
  const Floats x = make_ordinary_floats(300'000);
  std::fesetround(FE_UPWARD);
  const bool are_equal =
      compute_output(actfn::tanh.on(actfn::Threads{2, run_in_default_mode}), x) == compute_output(actfn::tanh, x);
  std::fesetround(FE_TONEAREST);
  CHECK(are_equal);
  CHECK(mode_after_tasks == FE_TONEAREST);
}

}  // namespace
}  // namespace test

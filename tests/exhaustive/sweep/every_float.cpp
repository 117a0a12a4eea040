// All 2^32 floats. A reference in Real for each would take days, so a run of consecutive floats shares a cubic through
// four exact values. A run is halved until its cubic meets two further exact values to 2^-10 ULP; the last few floats
// at a kink or a zero are measured directly, and so is the maximum of each run.
#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "exhaustive/sweep/measure.hpp"

namespace test::sweep {
namespace {

constexpr std::uint32_t floats_in_binade = 1 << 23;
constexpr std::size_t binade_count = 512;
constexpr std::uint32_t chunk_size = 1024;
constexpr double float_overflow_threshold = 0x1p128;

// The floats with the bits first, first + stride, ...; all are in one binade.
struct Run {
  std::uint32_t first;
  std::uint32_t stride;
  std::uint32_t count;

  float at(std::uint32_t i) const { return std::bit_cast<float>(first + i * stride); }
  Run get_subrange(std::uint32_t start, std::uint32_t length) const { return {first + start * stride, stride, length}; }
};

// The exact results over a run, as a cubic in the position of a float in it.
struct Cubic {
  double c[4];
  double min_unit;
  double argument_tolerance_steps;  // how far the argument may be rounded, in positions
  float low;
  float high;
};

std::optional<Cubic> fit_cubic(const ErrorMeter& meter, const Run& run) {
  const Reference& reference = meter.reference();
  const Kind kind = meter.op().kind;
  const std::uint32_t last = run.count - 1;
  const std::uint32_t positions[] = {0,    last / 4, last - last / 4,
                                     last, last / 2, last / 10};  // four nodes, two checks

  std::array<Real, 6> t;
  std::array<Real, 6> y;
  Interval range;
  double min_unit = 0;
  Real min_magnitude = float_overflow_threshold;
  Real max_magnitude = 0;
  for (std::size_t i = 0; i < y.size(); ++i) {
    const auto x = static_cast<double>(run.at(positions[i]));
    const Real exact = reference.exact(kind, x);
    const Interval point_range = reference.range(kind, x, exact);
    if (i > 0 &&
        (point_range.low != range.low || point_range.high != range.high || reference.get_min_unit(kind, x) != min_unit))
      return {};
    range = point_range;
    min_unit = reference.get_min_unit(kind, x);
    t[i] = positions[i];
    y[i] = abs(exact) < 0x1p-200 ? 0 : clamp(exact, -float_overflow_threshold, float_overflow_threshold);
    min_magnitude = min(min_magnitude, max(abs(y[i]), std::max(min_unit, 0x1p-126)));
    max_magnitude = max(max_magnitude, abs(y[i]));
  }
  if (max_magnitude > 1024 * min_magnitude) return {};

  // Newton's divided differences, multiplied out; t[0] is 0.
  for (std::size_t order = 1; order < 4; ++order) {
    for (std::size_t i = 3; i >= order; --i) y[i] = (y[i] - y[i - 1]) / (t[i] - t[i - order]);
  }
  const Real c[] = {y[0], y[1] - t[1] * (y[2] - t[2] * y[3]), y[2] - (t[1] + t[2]) * y[3], y[3]};
  for (std::size_t i = 4; i < y.size(); ++i) {
    if (abs(c[0] + t[i] * (c[1] + t[i] * (c[2] + t[i] * c[3])) - y[i]) > min_magnitude * 0x1p-34) return {};
  }
  return Cubic{
      {static_cast<double>(c[0]), static_cast<double>(c[1]), static_cast<double>(c[2]), static_cast<double>(c[3])},
      std::max(min_unit, 0x1p-126),
      reference.traits().rounds_argument && meter.op().tier != Tier::fast ? 2.0 / run.stride : 0,
      static_cast<float>(range.low),
      static_cast<float>(range.high)};
}

// The largest error in a chunk, with its position in the low bits. An error is never negative, so its bits order as
// it does, and the loop is one integer maximum that the compiler can vectorise.
template <bool is_fast>
std::int64_t find_max_error_in_chunk(const Cubic cubic, const float* actual, int start, int count) {
  constexpr std::int64_t exponent_field = 0x7FFLL << 52;
  constexpr std::int64_t position_field = floats_in_binade - 1;
  const auto [c0, c1, c2, c3] = cubic.c;
  std::int64_t max_error = 0;
  for (int i = 0; i < count; ++i) {
    const double t = start + i;
    const double exact = c0 + t * (c1 + t * (c2 + t * c3));
    const auto result = static_cast<double>(actual[i]);
    const double distance =
        std::abs(std::copysign(std::min(std::abs(result), float_overflow_threshold), result) - exact);
    double error = 0;
    if constexpr (is_fast) {
      error = distance / std::max(std::abs(exact), 1.0);
    } else {
      const double argument_tolerance = cubic.argument_tolerance_steps * std::abs(c1 + t * (2 * c2 + t * (3 * c3)));
      const auto binade = std::bit_cast<std::int64_t>(std::max(std::abs(exact), cubic.min_unit)) & exponent_field;
      error = (distance - argument_tolerance) * std::bit_cast<double>(exponent_field - binade);
    }
    const bool is_in_range = (actual[i] >= cubic.low) & (actual[i] <= cubic.high);
    max_error = std::max(max_error,
                         (std::bit_cast<std::int64_t>(is_in_range ? error : infinity) & ~position_field) | (start + i));
  }
  return max_error;
}

class Sweeper {
 public:
  explicit Sweeper(const ErrorMeter& meter) : meter_(meter) {}

  const MaxError& max_error() const { return max_error_; }

  void sweep_finite(const Run& run) {
    if (run.count <= 16) {
      for (std::uint32_t i = 0; i < run.count; ++i) measure_directly(run.at(i));
    } else if (const std::optional<Cubic> cubic = fit_cubic(meter_, run)) {
      compare(run, *cubic);
    } else {
      sweep_finite(run.get_subrange(0, run.count / 2));
      sweep_finite(run.get_subrange(run.count / 2, run.count - run.count / 2));
    }
  }

  // An infinity, and then the NaNs.
  void sweep_special(const Run& run) {
    measure_directly(run.at(0));
    for_each_chunk(run.get_subrange(1, run.count - 1), [&](int, int count) {
      for (int i = 0; i < count; ++i) {
        if (!std::isnan(y_[i])) measure_directly(x_[i]);
      }
    });
  }

 private:
  void for_each_chunk(const Run run, auto inspect) {
    for (std::uint32_t start = 0; start < run.count; start += chunk_size) {
      const std::uint32_t count = std::min(chunk_size, run.count - start);
      for (std::uint32_t i = 0; i < count; ++i) x_[i] = run.at(start + i);
      meter_.call(x_, y_, count);
      inspect(static_cast<int>(start), static_cast<int>(count));
    }
  }

  void compare(const Run& run, const Cubic& cubic) {
    const auto find_max_error_in =
        meter_.op().tier == Tier::fast ? find_max_error_in_chunk<true> : find_max_error_in_chunk<false>;
    std::int64_t max_error = 0;
    for_each_chunk(run, [&](int start, int count) {
      max_error = std::max(max_error, find_max_error_in(cubic, y_, start, count));
    });
    measure_directly(run.at(static_cast<std::uint32_t>(max_error % floats_in_binade)));
  }

  void measure_directly(float x) {
    float y = 0;
    meter_.call(&x, &y, 1);
    const auto input = static_cast<double>(x);
    max_error_.update(
        {meter_.compute_error(meter_.compute_reference_point(input), static_cast<double>(y)), input, library::isa()});
  }

  const ErrorMeter& meter_;
  MaxError max_error_;
  alignas(64) float x_[chunk_size];
  alignas(64) float y_[chunk_size];
};

}  // namespace

MaxError find_max_error_over_floats(const ErrorMeter& meter, const Options& options) {
  std::vector<MaxError> by_binade(binade_count);
  parallel_for(options, binade_count, [&](std::size_t binade) {
    const Run run{static_cast<std::uint32_t>(binade) * floats_in_binade, options.stride,
                  (floats_in_binade - 1) / options.stride + 1};
    Sweeper sweeper(meter);
    std::isinf(run.at(0)) ? sweeper.sweep_special(run) : sweeper.sweep_finite(run);
    by_binade[binade] = sweeper.max_error();
  });
  MaxError max_error;
  for (const MaxError& candidate : by_binade) max_error.update(candidate);
  return max_error;
}

}  // namespace test::sweep

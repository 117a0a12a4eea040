#include "exhaustive/sweep/measure.hpp"

#include <atomic>
#include <thread>

namespace test::sweep {

ErrorMeter::ErrorMeter(const OperatorInfo& op) : op_(op), precision_(op), reference_(op.function, {}, precision_) {
  arguments_.use_predefined_object = true;
}

double ErrorMeter::get_error_bound() const {
  return precision_.is_fast() ? Precision::fast_error : reference_.get_max_ulps(op_.kind);
}

ErrorMeter::ReferencePoint ErrorMeter::compute_reference_point(double x) const {
  const Kind kind = op_.kind;
  if (!std::isfinite(x)) return {0, to_real(infinity), 1, precision_.bound(reference_.compute_expected_value(kind, x))};
  const Real exact = reference_.exact(kind, x);
  const Format& format = precision_.storage_format();
  const Interval range = reference_.range(kind, x, exact);
  const Bound accepted_range{Bound::Constraint::interval, {format.round(range.low), format.round(range.high)}};
  if (precision_.is_fast()) return {exact, 0, max(abs(exact), 1), accepted_range};
  return {exact, reference_.compute_argument_tolerance(kind, x, exact),
          format.ulp(max(abs(exact), reference_.get_min_unit(kind, x))), accepted_range};
}

double ErrorMeter::compute_error(const ReferencePoint& point, double actual) const {
  if (!point.accepted_range.contains(actual)) return infinity;
  if (std::isnan(actual)) return 0;
  // An infinity counts as the power of two that follows the largest number.
  const Real overflow_threshold = power_of_two(precision_.storage_format().max_exponent + 1);
  const Real distance = abs(clamp(to_real(actual), -overflow_threshold, overflow_threshold) -
                            clamp(point.exact, -overflow_threshold, overflow_threshold));
  return static_cast<double>(max(distance - point.argument_tolerance, 0) / point.unit);
}

void ErrorMeter::call(const void* x, void* y, std::size_t count) const {
  Arguments arguments = arguments_;
  arguments.operands[0] = {const_cast<void*>(x), 1, count, count};
  arguments.operands[1] = {y, 1, count, count};
  op_.call(arguments);
}

void parallel_for(const Options& options, std::size_t count, const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::thread> workers(options.threads);
  for (std::thread& worker : workers) {
    worker = std::thread([&] {
      for (std::size_t i = next++; i < count; i = next++) task(i);
    });
  }
  for (std::thread& worker : workers) worker.join();
}

}  // namespace test::sweep

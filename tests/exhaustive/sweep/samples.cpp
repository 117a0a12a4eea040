// Where the inputs are too many to try them all: doubles, scalar calls and rows.
#include <algorithm>

#include "exhaustive/sweep/measure.hpp"
#include "reference/expected.hpp"
#include "support/operator_tester.hpp"

namespace test::sweep {

std::vector<MaxError> find_max_error_over_samples(const ErrorMeter& meter, const Options& options) {
  constexpr std::size_t batch_size = 20'000;
  const OperatorInfo& op = meter.op();
  const Format& format = get_format(op.type);
  const std::size_t batch_count = (op.type == Type::float64 ? 200 : 25) / options.stride + 1;
  std::vector<MaxError> max_error(options.backends.size() + 1);
  Random random(1);
  for (std::size_t batch_index = 0; batch_index <= batch_count; ++batch_index) {
    const Values x = batch_index == 0 ? make_special_values(format) : make_varied_values(format, batch_size, random);
    const TestInput test_input = make_test_input(op, {1, x.size()}, x, random);
    std::vector<ErrorMeter::ReferencePoint> points(x.size());
    parallel_for(options, options.threads, [&](std::size_t first) {
      for (std::size_t i = first * x.size() / options.threads; i < (first + 1) * x.size() / options.threads; ++i)
        points[i] = meter.compute_reference_point(x[i]);
    });
    for (std::size_t backend_index = 0; backend_index < max_error.size(); ++backend_index) {
      const bool is_scalar = backend_index == options.backends.size();
      const std::string name = is_scalar ? "scalar" : options.backends[backend_index];
      if (!is_scalar) library::limit_isa(name.c_str());
      const Values y = (is_scalar ? run_scalars(op, test_input) : run(op, test_input))[1];
      for (std::size_t i = 0; i < x.size(); ++i) {
        const double error = meter.compute_error(points[i], y[i]);
        if (error > max_error[backend_index].error || i == 0) max_error[backend_index].update({error, x[i], name});
      }
    }
  }
  return max_error;
}

MaxError find_max_error_over_rows(const OperatorInfo& op, const Options& options) {
  const Format& format = get_format(op.type);
  const Precision precision(op);
  MaxError max_error;
  Random random(2);
  for (std::size_t length = 2; length <= 300'000; length += (length / 8 + 1) * std::min(options.stride, 4U)) {
    for (const Logits kind : {Logits::ordinary, Logits::spread, Logits::offset, Logits::dominated,
                              Logits::barely_dominated, Logits::near_threshold, Logits::masked}) {
      const Shape shape{10'000 / options.stride / length + 1, length};
      const TestInput test_input =
          make_test_input(op, shape, make_logits(format, kind, shape.outer, length, random), random);
      const ExpectedValues expected_values = compute_expected(op, test_input)[op.operand_count - 1];
      for (const std::string& isa : options.backends) {
        library::limit_isa(isa.c_str());
        const Values y = run(op, test_input)[op.operand_count - 1];
        for (std::size_t i = 0; i < y.size(); ++i) {
          const ExpectedValue& expected_value = expected_values[i];
          // The fast tier may flush subnormal results, which would dominate its relative error.
          const bool is_pass_or_fail = expected_value.error == 0 || !std::isfinite(y[i]) ||
                                       (precision.is_fast() && abs(expected_value.value) < format.smallest_normal());
          const double error = is_pass_or_fail
                                   ? (precision.bound(expected_value).contains(y[i]) ? 0 : infinity)
                                   : static_cast<double>(abs(y[i] - expected_value.value) / expected_value.error);
          if (error > max_error.error) max_error.update({error, static_cast<double>(length), isa});
        }
      }
    }
  }
  return max_error;
}

}  // namespace test::sweep

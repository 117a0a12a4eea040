// Contract 1 and 2 for the elementwise functions: the bounds, NaN, limits, signs and asymptotes.
#include "support/check.hpp"

namespace test {
namespace {

bool check_error_bounds_at(const OperatorInfo& op, const Values& x, const Parameters& parameters, Random& random) {
  return check_error_bounds(op, make_test_input(op, {1, x.size()}, x, random, parameters));
}

// Every set in the list that this call accepts, after the predefined object's.
std::vector<Parameters> get_valid_parameter_sets(const OperatorInfo& op) {
  std::vector<Parameters> sets{Parameters{}};
  for (const Parameters& set : find_definition(op.function)->get_parameter_sets()) {
    const bool throws_invalid_argument =
        op.kind == Kind::backward_from_output && !Reference(op.function, set, Precision(op)).traits().output_keeps_sign;
    if (!set.empty() && !throws_invalid_argument) sets.push_back(set);
  }
  return sets;
}

TEST_CASE("Elementwise calls keep their bounds at zeros, extremes, infinities, NaN and kinks", "[accuracy]") {
  Random random(1);
  for (const OperatorInfo& op : select_operators(is_built_in)) {
    for (const Parameters& parameters : get_valid_parameter_sets(op)) {
      if (!check_error_bounds_at(op, make_special_values(get_format(op.type)), parameters, random)) break;
    }
  }
}

TEST_CASE("Elementwise calls keep their bounds across the whole range, with any parameters", "[accuracy]") {
  Random random(2);
  for (const OperatorInfo& op : select_operators(is_built_in)) {
    for (const Parameters& parameters : get_valid_parameter_sets(op)) {
      const std::size_t count = scale_sample_count(parameters.empty() ? 4000 : 1000);
      if (!check_error_bounds_at(op, make_varied_values(get_format(op.type), count, random), parameters, random)) break;
    }
  }
}

TEST_CASE("Elementwise calls keep their bounds without special values, users' formulas too", "[accuracy]") {
  Random random(3);
  for (const OperatorInfo& op : select_operators(is_elementwise)) {
    for (const Parameters& parameters : get_valid_parameter_sets(op)) {
      const Values x = make_ordinary_values(get_format(op.type), scale_sample_count(500), random);
      if (!check_error_bounds_at(op, x, parameters, random)) break;
    }
  }
}

TEST_CASE("tanh keeps the sign of zero", "[accuracy]") {
  if (library::uses_fast_math()) SKIP("-ffast-math has no signed zeros");
  Random random(4);
  for (const OperatorInfo& op :
       select_operators([](auto& s) { return is_named(s, "tanh") && s.kind == Kind::value; })) {
    const Values zeros{-0.0, 0.0};
    const TestInput test_input = make_test_input(op, {1, 2}, zeros, random);
    check_on_all_backends(op, [&] { return find_difference(run(op, test_input)[1], zeros); });
    if (op.scalar != nullptr) CHECK(find_difference(run_scalars(op, test_input)[1], zeros) == "");
  }
}

}  // namespace
}  // namespace test

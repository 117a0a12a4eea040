// Attention's softmax and the losses, over random combinations of their options.
#include "reference/exact_maths.hpp"
#include "support/check.hpp"
#include "support/random_cases.hpp"

namespace test {
namespace {

void check_random_cases(const auto& make_case) {
  Random random(1);
  const auto generate_index = [&](std::size_t count) { return static_cast<std::size_t>(random() % count); };
  for (std::size_t i = 0; i < scale_sample_count(700); ++i) {
    const auto call = make_case(generate_index, random);
    const ExpectedCase expected = compute_expected(call);
    for (const std::string& isa : get_backends()) {
      library::limit_isa(isa.c_str());
      INFO("case " << i << " on " << isa);
      const CaseResult result = library::run_case(call);
      REQUIRE(check_case(call, expected, result) == "");
      REQUIRE(result.usage.allocation_count == 0);
    }
  }
}

TEST_CASE("Attention's softmax and its gradients keep their bounds with any options", "[attention]") {
  check_random_cases(make_attention_case);
}

TEST_CASE("Cross-entropy and its gradients keep their bounds with any options", "[losses]") {
  check_random_cases(make_loss_case);
}

// Runs a step on `tile`, and compares it with the definition.
Failure check_online_step(std::vector<float> tile, OnlineState& state) {
  const std::size_t length = tile.size() / state.max.size();
  const Precision precision(Type::float32, Tier::accurate);
  const auto make_expected_value = [&](const Real& value, double ulps) {
    return ExpectedValue{value, value == 0 ? 0 : precision.ulps(ulps, value) + 0x1p-126, {0, infinity}};
  };
  std::vector<ExpectedValue> elements, maxima, sums, factors;
  for (std::size_t row = 0; row < state.max.size(); ++row) {
    const Values x(&tile[row * length], &tile[row * length] + length);
    const double old_max = state.max[row];
    double new_max = old_max;
    for (const double logit : x) new_max = std::max(new_max, logit);
    const auto get_exp = [&](double logit) { return logit == -infinity ? Real(0) : exact::exp(Real(logit) - new_max); };
    Real sum = 0;
    for (const double logit : x) {
      elements.push_back(make_expected_value(get_exp(logit), 8));
      sum = sum + get_exp(logit);
    }
    factors.push_back(old_max == new_max ? ExpectedValue{1} : make_expected_value(get_exp(old_max), 8));
    sums.push_back(sum == 0 ? make_exact_value(state.sum[row])
                            : make_expected_value(sum + factors.back().value * state.sum[row], 12));
    maxima.push_back(make_exact_value(new_max));
  }
  library::run_online_softmax(tile, state);
  const auto find_float_violation = [](const char* name, const auto& expected, const std::vector<float>& actual) {
    return find_violation(name, Type::float32, expected, {actual.begin(), actual.end()});
  };
  return find_float_violation("tile", elements, tile) + find_float_violation("running_max", maxima, state.max) +
         find_float_violation("running_sum", sums, state.sum) + find_float_violation("rescale", factors, state.rescale);
}

TEST_CASE("online_softmax follows its definition, and a row of -inf leaves its state unchanged", "[attention]") {
  Random random(2);
  const float lowest = supports_infinities() ? -std::numeric_limits<float>::infinity() : -1e30F;
  for (const std::string& isa : get_backends()) {
    library::limit_isa(isa.c_str());
    for (const auto& [row_count, length] : {std::pair{1UZ, 5UZ}, {1, 64}, {150, 7}, {64, 64}, {3, 301}, {2, 4500}}) {
      OnlineState state{std::vector(row_count, lowest), std::vector(row_count, 0.0F), std::vector(row_count, 0.0F)};
      for (const Logits kind : {Logits::all_masked, Logits::ordinary, Logits::masked, Logits::all_masked,
                                Logits::spread, Logits::offset, Logits::ordinary}) {
        if (!supports_infinities() && kind >= Logits::masked) continue;
        const Values tile = make_logits(get_format(Type::float32), kind, row_count, length, random);
        INFO(row_count << " x " << length << " on " << isa << ", logits " << static_cast<int>(kind));
        CHECK(check_online_step({tile.begin(), tile.end()}, state) == "");
      }
    }
  }
}

TEST_CASE("Binary cross-entropy and its gradient keep their relative accuracy at any logit", "[losses]") {
  Random random(3);
  for (const Type type : {Type::float32, Type::float64}) {
    const Precision precision(type, Tier::accurate);
    Values logits = make_ordinary_values(precision.storage_format(), scale_sample_count(9000), random);
    for (std::size_t i = 0; i < logits.size(); i += 5) logits[i] *= 16;
    logits.insert(logits.end(), {20, -20, 0, 1e4, -1e4});
    Values targets;
    ExpectedCase expected;
    for (double& x : logits) {
      x = precision.storage_format().round(x);
      const double target = targets.emplace_back(std::array{1.0, 0.0, 0.25}[static_cast<std::size_t>(random() % 3)]);
      const Real loss = target * exact::log1p_exp(-x) + (1 - target) * exact::log1p_exp(x);
      const Real positive = (1 - target) * exact::logistic(x);
      const Real negative = target * exact::logistic(-x);
      expected.rows.push_back(precision.add_underflow_error({loss, precision.ulps(8, loss)}));
      expected.elements.push_back(
          precision.add_underflow_error({positive - negative, precision.ulps(8, positive + negative)}));
      expected.loss = {expected.loss.value + loss,
                       expected.loss.error + 16 * precision.storage_format().epsilon() * loss};
    }
    for (const std::string& isa : get_backends()) {
      library::limit_isa(isa.c_str());
      const CaseResult result = library::run_binary_loss(logits, targets, type);
      INFO("on " << isa);
      CHECK(find_violation("gradient", type, expected.elements, result.elements) == "");
      CHECK(find_violation("losses", type, expected.rows, result.rows) == "");
      CHECK(find_violation("loss", Type::float64, {expected.loss}, {result.loss}) == "");
      CHECK(result.usage.allocation_count == 0);
    }
  }
}

}  // namespace
}  // namespace test

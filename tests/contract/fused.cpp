// What is particular to the fused calls. The tests in contract/ run on them too.
#include "support/check.hpp"

namespace test {
namespace {

TestInput make_bounded_input(const OperatorInfo& op, const Shape& shape, Random& random,
                             const Parameters& parameters = {}) {
  return make_test_input(op, shape, make_ordinary_values(get_format(op.type), shape.size(), random), random,
                         parameters);
}

std::vector<OperatorInfo> select_operators_by_name(std::string_view function) {
  return select_operators([&](const OperatorInfo& op) { return is_named(op, function); });
}

bool is_fused_elementwise(const OperatorInfo& op) { return op.family == Family::fused && !is_softmax_family(op); }

TEST_CASE("Each activation keeps its bound inside a fused call", "[fused]") {
  Random random(1);
  for (const OperatorInfo& op : select_operators(is_fused_elementwise)) {
    for (const std::size_t length : make_sizes_between(1, 70)) {
      if (!check_error_bounds(op, make_bounded_input(op, {1 + length % 7, length}, random))) break;
    }
    check_error_bounds(op, make_bounded_input(op, {scale_sample_count(1000), 3}, random));
    check_error_bounds(op, make_bounded_input(op, {3, scale_sample_count(5000)}, random));
  }
}

TEST_CASE("prelu has a slope for each channel along any axis", "[fused]") {
  Random random(2);
  for (const OperatorInfo& op : select_operators_by_name("prelu")) {
    for (const std::size_t inner : make_sizes_between(1, 70)) {
      if (!check_error_bounds(op, make_bounded_input(op, {1 + inner % 3, 1 + inner % 5, inner, 3}, random))) break;
    }
  }
}

TEST_CASE("A gate propagates NaN from either input", "[fused]") {
  if (!supports_infinities()) SKIP("-ffast-math has no NaN");
  Random random(3);
  for (const OperatorInfo& op : select_operators(
           [](auto& s) { return is_fused_elementwise(s) && s.layout == Layout::flat && s.operand_count < 6; })) {
    TestInput test_input = make_bounded_input(op, {1, 40}, random);
    test_input.data[0][3] = test_input.data[1][21] = not_a_number;
    check_error_bounds(op, test_input);
  }
}

TEST_CASE("A mask excludes entries and whole rows, and broadcasts over a batch", "[fused]") {
  Random random(4);
  for (const OperatorInfo& op : select_operators_by_name("masked_softmax")) {
    if (op.kind == Kind::backward_from_output) continue;
    for (const std::size_t length : make_sizes_between(1, 70)) {
      TestInput test_input = make_bounded_input(op, {12, length}, random);
      const std::size_t mask_rows[] = {12, 1, 3, 4};
      test_input.data[1] = make_logits(get_format(op.type), Logits::masked, mask_rows[random() % 4], length, random);
      if (test_input.data[1].size() > length) std::fill_n(test_input.data[1].begin(), length, -infinity);
      if (!check_error_bounds(op, test_input)) break;
    }
  }
}

TEST_CASE("Causal softmax, batched and with cached keys, never reads a masked key", "[fused]") {
  Random random(5);
  for (const OperatorInfo& op : select_operators_by_name("causal_softmax")) {
    for (const std::size_t keys : make_sizes_between(1, 70)) {
      const std::size_t queries = 1 + static_cast<std::size_t>(random() % std::min<std::size_t>(keys + 2, 24));
      TestInput test_input = make_bounded_input(op, {2 * queries, keys}, random);
      test_input.queries = queries;
      test_input.offset = static_cast<std::ptrdiff_t>(random() % (keys + 4)) - 3;
      for (std::size_t i = 0; i < test_input.shape.size(); ++i) {
        if (i % keys < test_input.count_visible_keys(i / keys)) continue;
        for (std::size_t input = 0; input + 1 < op.operand_count; ++input) test_input.data[input][i] = not_a_number;
      }
      if (!check_error_bounds(op, test_input)) break;
    }
  }
}

TEST_CASE("Causal rows may end before, in and after their second chunk", "[fused]") {
  Random random(7);
  for (const OperatorInfo& op : select_operators_by_name("causal_softmax")) {
    for (const std::ptrdiff_t offset : {2044, 4092}) {
      TestInput test_input = make_bounded_input(op, {scale_sample_count(10) + 4, 4105}, random);
      test_input.offset = offset;
      check_error_bounds(op, test_input);
    }
  }
}

TEST_CASE("Cross-entropy gives the mean or the sum over a batch, at any offset and spread", "[fused]") {
  Random random(6);
  for (const OperatorInfo& op : select_operators_by_name("cross_entropy")) {
    for (const Logits kind : {Logits::ordinary, Logits::spread, Logits::offset, Logits::dominated}) {
      for (const Shape& shape : {Shape{scale_sample_count(300), 10}, Shape{3, scale_sample_count(5000) + 40}}) {
        const Values x = make_logits(get_format(op.type), kind, shape.rows(), shape.length, random);
        check_error_bounds(op, make_test_input(op, shape, x, random));
        check_error_bounds(op, make_test_input(op, shape, x, random, {1}));
      }
    }
  }
}

}  // namespace
}  // namespace test

// Contract 1 and 2 for softmax and all that is made from it.
#include <algorithm>
#include <numbers>

#include "support/check.hpp"

namespace test {
namespace {

bool is_forward(const OperatorInfo& op) { return op.kind == Kind::value; }

// Cross-entropy's own rules for masked and infinite logits are in api/cross_entropy.cpp.
bool takes_any_logits(const OperatorInfo& op) { return is_softmax_family(op) && !is_named(op, "cross_entropy"); }

bool takes_many_rows(const OperatorInfo& op) { return takes_any_logits(op) && op.layout != Layout::one_row; }

bool check_error_bounds_on(const OperatorInfo& op, const Shape& shape, Logits kind, Random& random,
                           const Parameters& parameters = {}) {
  const Values x = make_logits(get_format(op.type), kind, shape.rows(), shape.length, random);
  return check_error_bounds(op, make_test_input(op, shape, x, random, parameters));
}

// Short rows are computed a tile at a time, so a batch of them must fill more than one tile.
std::size_t get_batch_row_count(std::size_t length) {
  return length <= 16 ? 83 : length <= 50 ? scale_sample_count(66) + 5 : 3;
}

TEST_CASE("A single row of any length keeps its bounds", "[softmax]") {
  Random random(1);
  for (const OperatorInfo& op : select_operators(is_softmax_family)) {
    for (const std::size_t length : make_sizes_between(1, op.layout == Layout::one_row ? 35 : 140)) {
      if (!check_error_bounds_on(op, {1, length}, Logits::ordinary, random)) break;
    }
  }
}

TEST_CASE("A batch of rows of any length keeps its bounds", "[softmax]") {
  Random random(2);
  for (const OperatorInfo& op :
       select_operators([](auto& s) { return is_softmax_family(s) && s.layout != Layout::one_row; })) {
    for (const std::size_t length : make_sizes_between(1, is_forward(op) ? 140 : 52)) {
      if (!check_error_bounds_on(op, {get_batch_row_count(length), length}, Logits::ordinary, random)) break;
    }
  }
}

TEST_CASE("Offset, spread, masked, infinite and NaN rows keep their rules beside each other", "[softmax]") {
  Random random(3);
  for (const OperatorInfo& op : select_operators(takes_many_rows)) {
    for (const std::size_t length : make_sizes_between(1, is_forward(op) ? 140 : 52)) {
      if (!check_error_bounds_on(op, {get_batch_row_count(length), length}, Logits::mixed, random)) break;
    }
  }
}

TEST_CASE("Each kind of row keeps its rules alone", "[softmax]") {
  Random random(4);
  const auto kinds = static_cast<int>(supports_infinities() ? Logits::mixed : Logits::infinite);
  for (const OperatorInfo& op : select_operators(takes_any_logits)) {
    const std::size_t max_length = op.layout == Layout::one_row ? 17 : scale_sample_count(600) + 33;
    for (int kind = 0; kind < kinds; ++kind) {
      for (const std::size_t length : {2UZ, 7UZ, max_length}) {
        if (!check_error_bounds_on(op, {1, length}, static_cast<Logits>(kind), random)) break;
      }
    }
  }
}

TEST_CASE("The error does not grow with the length of a row", "[softmax]") {
  Random random(5);
  for (const OperatorInfo& op : select_operators(takes_many_rows)) {
    const bool is_main = is_forward(op) && op.family == Family::softmax && op.route == Route::direct;
    const std::size_t length = scale_sample_count(is_main ? 70'000 : 5'000) + 1025;
    for (const Logits kind : {Logits::ordinary, Logits::equal, Logits::ascending, Logits::masked, Logits::offset,
                              Logits::dominated, Logits::infinite}) {
      if (kind == Logits::infinite && !supports_infinities()) continue;
      if (!check_error_bounds_on(op, {1, length}, kind, random)) break;
    }
  }
}

// Each small term is a little over half an ULP of the largest, so every plain addition to it errs by as much as it can,
// and in one direction. The term at a distance 2^k from the largest is added to it separately.
TEST_CASE("Terms that all round one way against the largest keep the bounds", "[softmax]") {
  Random random(9);
  const auto is_softmax = [](const OperatorInfo& op) {
    return is_forward(op) && is_named(op, "softmax") && op.layout == Layout::any_axis;
  };
  for (const OperatorInfo& op : select_operators(is_softmax)) {
    const Format& format = get_format(op.type);
    for (const std::size_t length : {16U, 33U, 63U, 200U, 1100U}) {
      const std::size_t rows = 2 * scale_sample_count(length < 64 ? 400 : 60);
      Values x(rows * length, -50);
      for (std::size_t row = 0; row < rows; ++row) {
        const std::size_t perturbations = row / 7 + 1;
        const double max_logit =
            static_cast<double>(row % 7) * std::numbers::ln2 + 1e-4 * static_cast<double>(perturbations);
        const double small = max_logit + std::log(0.52 * format.get_compute_format().epsilon());
        x[row * length] = format.round(max_logit);
        for (std::size_t i = 1; i < length; i *= 2) x[row * length + i] = format.round(small);
        for (std::size_t i = 3; i < length; i += 4)
          x[row * length + i] = format.round(-50 - 1e-3 * static_cast<double>(random() % 700));
      }
      check_error_bounds(op, make_test_input(op, {rows, length}, x, random));
      check_error_bounds(op, make_test_input(op, {rows / 2, length, 2, 3}, x, random));
    }
  }
}

TEST_CASE("An outer axis keeps the bounds and the rules", "[softmax]") {
  Random random(6);
  for (const OperatorInfo& op :
       select_operators([](auto& s) { return takes_any_logits(s) && s.layout == Layout::any_axis; })) {
    for (const std::size_t inner : make_sizes_between(1, 70)) {
      const Shape shape{1 + inner % 2, 1 + static_cast<std::size_t>(random() % 6), inner, 3};
      if (!check_error_bounds_on(op, shape, random() % 2 == 0 ? Logits::ordinary : Logits::mixed, random)) break;
    }
    check_error_bounds_on(op, {1, scale_sample_count(3000), 3, 3}, Logits::equal, random);
    check_error_bounds_on(op, {1, scale_sample_count(300), 19, 3}, Logits::mixed, random);
    check_error_bounds_on(op, {1, 3, scale_sample_count(1100), 3}, Logits::ordinary, random);
    // Transposed slabs, whole and in chunks, and columns in chunks.
    check_error_bounds_on(op, {2, 67, 41, 3}, Logits::mixed, random);
    check_error_bounds_on(op, {1, 1100, scale_sample_count(18), 3}, Logits::mixed, random);
    check_error_bounds_on(op, {1, 150, scale_sample_count(150), 3}, Logits::mixed, random);
  }
}

TEST_CASE("A temperature adds no more error than the contract allows", "[softmax]") {
  Random random(7);
  for (const OperatorInfo& op : select_operators(has_temperature)) {
    for (const double temperature : {1.0, 0.7, 2.0, 0.01, 30.0}) {
      check_error_bounds_on(op, make_row_shape(op, scale_sample_count(20), 5), Logits::mixed, random, {temperature});
      check_error_bounds_on(op, make_row_shape(op, scale_sample_count(4), 37), Logits::ordinary, random, {temperature});
      check_error_bounds_on(op, make_row_shape(op, scale_sample_count(140), 3), Logits::ordinary, random,
                            {temperature});
      check_error_bounds_on(op, make_row_shape(op, scale_sample_count(20), 70), Logits::ordinary, random,
                            {temperature});
      if (op.layout == Layout::any_axis) {
        check_error_bounds_on(op, {1, 4, scale_sample_count(20), 3}, Logits::mixed, random, {temperature});
      }
    }
  }
}

TEST_CASE("An extreme temperature never makes a finite logit act as infinite", "[softmax]") {
  Random random(8);
  for (const OperatorInfo& op : select_operators([](auto& s) { return has_temperature(s) && is_forward(s); })) {
    const Format& format = get_format(op.type);
    if (is_named(op, "masked_softmax")) continue;
    for (const double temperature : {format.largest() / 8, format.smallest_normal() * 1e3}) {
      Values x = make_ordinary_values(format, 3 * 21, random);
      for (double& logit : x) logit = format.round(std::clamp(logit, -7.9, 7.9) * temperature);
      check_error_bounds(op, make_test_input(op, {3, 21}, x, random, {temperature}));
    }
  }
}

}  // namespace
}  // namespace test

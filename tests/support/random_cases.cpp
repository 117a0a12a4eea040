#include "support/random_cases.hpp"

#include <numeric>
#include <sstream>

#include "support/settings.hpp"

namespace test {
namespace {

std::size_t get_size(const auto& shape) {
  return std::accumulate(shape.begin(), shape.end(), 1UZ, std::multiplies<>());
}

// Mostly short, but also around the limits of each algorithm, and longer than a chunk.
std::size_t generate_length(const IndexGenerator& generate_index) {
  constexpr std::size_t limits[] = {4, 12, 12, 50, 50, 70, 300, 5000};
  const std::size_t limit = limits[generate_index(8)];
  return limit - generate_index(limit == 5000 ? 1000 : limit);
}

// Some trailing extents of `shape`, each of which may be 1 instead.
std::vector<std::size_t> generate_broadcast_shape(const IndexGenerator& generate_index,
                                                  std::vector<std::size_t> shape) {
  for (std::size_t& extent : shape) extent = generate_index(&extent == &shape.back() ? 6 : 2) == 0 ? 1 : extent;
  return {shape.begin() + static_cast<std::ptrdiff_t>(generate_index(shape.size())), shape.end()};
}

// A value that no valid result can depend on.
double get_poison() { return supports_infinities() ? not_a_number : 1e30; }

std::string join(const auto& values) {
  std::ostringstream stream;
  for (const auto& value : values) stream << ' ' << value;
  return stream.str();
}

}  // namespace

AttentionCase make_attention_case(const IndexGenerator& generate_index, Random& random) {
  using enum AttentionForm;
  const auto form = static_cast<AttentionForm>(generate_index(static_cast<std::size_t>(count)));
  const Kind kind = form > bool_mask_and_all
                        ? Kind::value
                        : std::array{Kind::value, Kind::backward, Kind::backward_add}[generate_index(3)];
  const std::size_t keys = generate_length(generate_index);
  const std::size_t queries = generate_index(3) == 0 ? 1 : 1 + generate_index(keys > 300 ? 3 : keys > 50 ? 20 : 70);
  AttentionCase call{form,
                     kind,
                     {1 + generate_index(2), 1 + generate_index(keys > 300 ? 1 : 3), queries, keys},
                     generate_index(2) * 3,
                     kind != Kind::backward_add && generate_index(3) == 0,
                     std::array{1.0, 0.125, 0.3, 2.5}[generate_index(4)],
                     std::array{0.0, 0.0, 2.0, 50.0}[generate_index(4)]};
  const Format& format = get_format(get_type(call));
  call.x = make_logits(format, generate_index(4) == 0 ? Logits::dominated : Logits::ordinary,
                       get_size(call.shape) / keys, keys, random);
  call.dy = make_ordinary_values(format, call.x.size(), random);
  call.output = make_ordinary_values(format, call.x.size(), random);
  if (form >= bool_mask_and_all) {
    call.is_causal = true;
    call.offset = generate_index(2) == 0 ? static_cast<std::ptrdiff_t>(keys) - static_cast<std::ptrdiff_t>(queries)
                                         : static_cast<std::ptrdiff_t>(generate_index(keys + 4)) - 2;
    call.window = 1 + generate_index(keys + keys / 2 + 1);
  }
  if (form != scale_only && form != bfloat16_window) {
    call.mask_shape = generate_broadcast_shape(generate_index, {call.shape.begin(), call.shape.end()});
    call.mask = make_ordinary_values(form == half_mask_and_all ? get_format(Type::bfloat16) : format,
                                     get_size(call.mask_shape), random);
    const bool has_masked_entries = supports_infinities() && generate_index(3) != 0;
    for (double& value : call.mask)
      value = has_masked_entries && random() % 3 == 0 ? -infinity : form == bool_mask_and_all ? 0 : value;
    call.sink_shape = generate_broadcast_shape(generate_index, {call.shape.begin(), call.shape.end() - 1});
    call.sinks = make_ordinary_values(format, get_size(call.sink_shape), random);
    if (supports_infinities() && generate_index(4) == 0) call.sinks[0] = -infinity;
  }
  for (std::size_t i = 0; i < call.x.size(); ++i) {
    if (!is_visible(call, i)) call.x[i] = get_poison();
  }
  return call;
}

LossCase make_loss_case(const IndexGenerator& generate_index, Random& random) {
  const Type type = generate_index(5) == 0 ? Type::float64 : Type::float32;
  const auto kind = static_cast<LossCall>(type == Type::float64 ? 0 : generate_index(4));
  const std::size_t class_count = generate_length(generate_index);
  const std::size_t max_row_count = 6000 / class_count + 2;
  const std::size_t inner = generate_index(2) == 0 ? 1 : 1 + generate_index(std::min(max_row_count, 300UZ));
  const std::size_t middle = inner == 1 ? 1 : 1 + generate_index(2);
  LossCase call{type,
                kind,
                {1 + generate_index(std::min(max_row_count / inner + 1, 300UZ)), class_count, middle, inner},
                generate_index(3) / 2 * 3,
                kind != LossCall::backward_add && generate_index(3) == 0,
                generate_index(2) == 0,
                std::array{0.0, 0.0, 0.1, 1.0}[generate_index(4)]};
  const Format& format = get_format(type);
  const std::size_t size = get_size(call.shape);
  const std::size_t row_count = size / class_count;
  const std::size_t inner_size = middle * inner;
  call.logits = make_ordinary_values(format, size, random);
  call.output = make_ordinary_values(format, size, random);
  call.dlosses = make_ordinary_values(format, row_count, random);
  if (generate_index(2) == 0) call.weights = make_ordinary_values(format, class_count, random);
  for (double& weight : call.weights) weight = std::abs(weight);
  const bool has_soft_targets = type == Type::float32 && generate_index(3) == 0;
  if (has_soft_targets) call.soft_targets.resize(size);
  if (generate_index(2) == 0) call.ignore_index = generate_index(2) == 0 ? -100 : 0;
  for (std::size_t row = 0; row < row_count; ++row) {
    const auto get_index = [&](std::size_t c) {
      return (row / inner_size * class_count + c) * inner_size + row % inner_size;
    };
    const auto target = static_cast<std::size_t>(random() % class_count);
    if (random() % 4 == 0) call.logits[get_index(target)] = 30;  // a confident row
    if (has_soft_targets) {
      call.soft_targets[get_index(target)] += 0.75;
      call.soft_targets[get_index(random() % 2 == 0 ? target : static_cast<std::size_t>(random() % class_count))] +=
          0.25;
    } else {
      call.indices.push_back(call.ignore_index && random() % 4 == 0 ? *call.ignore_index : static_cast<int>(target));
      if (call.indices.back() == call.ignore_index) call.logits[get_index(0)] = get_poison();
    }
  }
  return call;
}

std::string check_case(const AttentionCase& call, const ExpectedCase& expected, const CaseResult& result) {
  const std::string failure = find_violation("output", get_type(call), expected.elements, result.elements) +
                              find_violation("sink_gradients", get_type(call), expected.rows, result.rows);
  if (failure.empty()) return failure;
  return failure + "form, kind, padding, is_in_place, scale, cap, offset, window:" +
         join(Values{static_cast<double>(call.form), static_cast<double>(call.kind), static_cast<double>(call.padding),
                     call.is_in_place ? 1.0 : 0.0, call.scale, call.cap, static_cast<double>(call.offset),
                     static_cast<double>(call.window)}) +
         "; shape" + join(call.shape) + "; mask" + join(call.mask_shape) + "; sinks" + join(call.sink_shape);
}

std::string check_case(const LossCase& call, const ExpectedCase& expected, const CaseResult& result) {
  const std::string failure = find_violation("gradient", call.type, expected.elements, result.elements) +
                              find_violation("losses", call.type, expected.rows, result.rows) +
                              find_violation("loss", Type::float64, {expected.loss}, {result.loss});
  if (failure.empty()) return failure;
  return failure + "type, call, padding, is_in_place, label_smoothing, index count, weight count:" +
         join(Values{static_cast<double>(call.type), static_cast<double>(call.call), static_cast<double>(call.padding),
                     call.is_in_place ? 1.0 : 0.0, call.label_smoothing, static_cast<double>(call.indices.size()),
                     static_cast<double>(call.weights.size())}) +
         "; shape" + join(call.shape);
}

}  // namespace test

#include "support/samples.hpp"

#include <algorithm>
#include <numbers>

#include "support/settings.hpp"

namespace test {
namespace {

// The standard distributions differ between libraries; this gives the same numbers everywhere.
double generate_uniform(Random& random, double low, double high) {
  return low + (high - low) * (static_cast<double>(random() >> 11) * 0x1p-53);
}

std::size_t generate_random_index(Random& random, std::size_t limit) {
  return static_cast<std::size_t>(random() % limit);
}

Values filter_supported_values(const Format& format, Values values) {
  std::erase_if(values, [&](double x) {
    // Flushing hides a subnormal double from the comparison, and a subnormal float from the encoding.
    const bool is_nonzero = x != 0 || (format.encode(x) << (65 - 8 * format.bytes)) != 0;
    const bool is_subnormal = is_nonzero && std::abs(x) < format.get_compute_format().smallest_normal();
    return (!std::isfinite(x) && !supports_infinities()) || (is_subnormal && !supports_subnormals());
  });
  return values;
}

void transform_logit_row(const Format& format, Logits kind, double* row, std::size_t length, Random& random) {
  constexpr double offsets[] = {90, -110, 210, -220, 1e3, -1500, -1e4, 3e6, -1e9, 1e15, -1e30};
  const double offset = offsets[generate_random_index(random, std::size(offsets))];
  const double first = row[0];
  const double max_logit = *std::max_element(row, row + length);
  const double threshold_logit = kind != Logits::near_threshold ? 0
                                 : random() % 2 == 0            ? generate_uniform(random, -17, -8)
                                                                : generate_uniform(random, 39, 45);
  for (std::size_t i = 0; i < length; ++i) {
    double& x = row[i];
    if (kind == Logits::spread) x *= format.get_compute_format().max_exponent / 12.0;
    if (kind == Logits::offset) x += offset;
    if (kind == Logits::near_threshold) x += threshold_logit - max_logit;
    if (kind == Logits::equal) x = first;
    if (kind == Logits::ascending) x = first + 200 * static_cast<double>(i) / static_cast<double>(length);
    if (kind == Logits::extreme) x *= format.largest() / 4;
    x = format.round(std::clamp(x, -format.largest(), format.largest()));
    const bool may_be_masked = kind == Logits::masked || kind == Logits::infinite || kind == Logits::contains_nan;
    if (kind == Logits::all_masked || (may_be_masked && random() % 2 == 0)) x = -infinity;
  }
  const auto select_random_entry = [&]() -> double& { return row[generate_random_index(random, length)]; };
  if (kind == Logits::dominated) select_random_entry() = format.round(generate_uniform(random, 20, 80));
  if (kind == Logits::barely_dominated) {
    select_random_entry() =
        format.round(static_cast<double>(19 + random() % 4) * std::numbers::ln2 + generate_uniform(random, 0, 0.03));
  }
  if (kind == Logits::contains_nan) select_random_entry() = not_a_number;
  if (kind == Logits::infinite) {
    for (auto count = random() % 3 + 1; count > 0; --count) select_random_entry() = infinity;
  }
}

}  // namespace

Values make_ordinary_values(const Format& format, std::size_t count, Random& random) {
  // Drawing from a pool keeps the cost of a test in the calls that it makes.
  static const Values pool = [] {
    Random source(1);
    Values values(scale_sample_count(30000) + 1009);
    for (double& x : values) {
      const double radius = std::sqrt(-2 * std::log(1 - generate_uniform(source, 0, 1)));
      x = 3 * radius * std::cos(generate_uniform(source, 0, 2 * std::numbers::pi));
    }
    return values;
  }();
  Values values(count);
  std::size_t next = generate_random_index(random, pool.size());
  for (double& x : values) {
    if (++next == pool.size()) next = generate_random_index(random, pool.size() / 2);
    x = format.round(pool[next]);
  }
  return values;
}

Values make_special_values(const Format& format) {
  Values values{0.0, -0.0, infinity, -infinity, not_a_number};
  const double min_subnormal = format.decode(1);
  const double overflow = std::log(format.largest());
  const double underflow = (format.max_exponent + format.digits - 2) * std::numbers::ln2;
  for (const double size : {format.smallest_normal(), format.epsilon(), 0.1, 0.3, 1.0, 1.5, 2.5, 3.0, 6.0, overflow,
                            overflow / 2, underflow, underflow / 2, std::sqrt(format.largest())}) {
    for (const std::uint64_t bits : {format.encode(size) - 1, format.encode(size), format.encode(size) + 1}) {
      values.insert(values.end(), {format.decode(bits), -format.decode(bits)});
    }
  }
  values.insert(values.end(), {min_subnormal, -min_subnormal, format.largest(), -format.largest()});
  return filter_supported_values(format, values);
}

Values make_varied_values(const Format& format, std::size_t count, Random& random) {
  const double magnitudes[] = {1, 4, 16, 42, 0.9 * format.get_compute_format().max_exponent};
  Values values(count);
  for (double& x : values) {
    const std::size_t choice = generate_random_index(random, std::size(magnitudes) + 2);
    if (choice < std::size(magnitudes)) {
      x = format.round(generate_uniform(random, -magnitudes[choice], magnitudes[choice]));
    } else if (choice == std::size(magnitudes)) {
      const double significand = generate_uniform(random, -2, 2);
      x = format.round(std::ldexp(significand, static_cast<int>(generate_uniform(random, -60, 14))));
    } else {
      x = format.decode(random() >> (64 - 8 * format.bytes));
    }
  }
  return filter_supported_values(format, values);
}

Values make_all_values(const Format& format, std::size_t stride) {
  Values values;
  for (std::uint64_t bits = 0; bits <= 0xFFFF; bits += stride) values.push_back(format.decode(bits));
  return filter_supported_values(format, values);
}

Values make_logits(const Format& format, Logits kind, std::size_t rows, std::size_t length, Random& random) {
  Values values = make_ordinary_values(format, rows * length, random);
  if (kind == Logits::ordinary || length == 0) return values;
  const auto kinds = static_cast<std::size_t>(supports_infinities() ? Logits::mixed : Logits::infinite);
  for (std::size_t row = 0; row < rows; ++row) {
    const Logits this_kind = kind == Logits::mixed ? static_cast<Logits>(generate_random_index(random, kinds)) : kind;
    transform_logit_row(format, this_kind, &values[row * length], length, random);
  }
  return values;
}

}  // namespace test

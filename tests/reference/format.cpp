#include "reference/format.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace test {
namespace {

constexpr Format formats[] = {
    {"float", 4, 24, 127}, {"double", 8, 53, 1023}, {"float16", 2, 11, 15}, {"bfloat16", 2, 8, 127}};
constexpr std::uint64_t sign_of_16_bits = 0x8000;

template <class StorageType>
void store_each(const double* values, std::size_t count, std::byte* destination, auto convert) {
  for (std::size_t i = 0; i < count; ++i) {
    const auto stored = static_cast<StorageType>(convert(values[i]));
    std::memcpy(destination + i * sizeof stored, &stored, sizeof stored);
  }
}

template <class StorageType>
void load_each(const std::byte* source, std::size_t count, double* values, auto convert) {
  for (std::size_t i = 0; i < count; ++i) {
    StorageType stored;
    std::memcpy(&stored, source + i * sizeof stored, sizeof stored);
    values[i] = static_cast<double>(convert(stored));
  }
}

constexpr auto identity_conversion = [](auto x) { return x; };

}  // namespace

const Format& get_format(Type type) { return formats[static_cast<int>(type)]; }

const Format& Format::get_compute_format() const { return is_16_bit() ? get_format(Type::float32) : *this; }

Real Format::ulp(const Real& x) const {
  using std::ilogb;
  const int exponent = x == 0 ? 1 - max_exponent : std::max(ilogb(x), 1 - max_exponent);
  return power_of_two(exponent + 1 - digits);
}

double Format::round(double x) const { return bytes == 8 ? x : decode(encode(x)); }

double Format::decode(std::uint64_t bits) const {
  if (bytes == 8) return std::bit_cast<double>(bits);
  if (bytes == 4) return static_cast<double>(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  const int hidden_bit = 1 << (digits - 1);
  const int magnitude = static_cast<int>(bits & ~sign_of_16_bits);
  const int field = magnitude / hidden_bit;
  const int fraction = magnitude % hidden_bit;
  double absolute_value = fraction == 0 ? infinity : not_a_number;
  if (field <= 2 * max_exponent) {
    absolute_value =
        std::ldexp(fraction + (field > 0 ? hidden_bit : 0), std::max(field, 1) - max_exponent + 1 - digits);
  }
  return (bits & sign_of_16_bits) != 0 ? -absolute_value : absolute_value;
}

std::uint64_t Format::encode(double x) const {
  if (bytes == 8) return std::bit_cast<std::uint64_t>(x);
  if (bytes == 4) return std::bit_cast<std::uint32_t>(static_cast<float>(x));
  if (std::isnan(x)) return sign_of_16_bits - 1;
  // A significand that rounds up carries into the exponent field, and from the largest number into infinity.
  const double absolute_value = std::min(std::abs(x), std::ldexp(2.0, max_exponent));
  const int exponent = std::ilogb(std::max(absolute_value, smallest_normal()));
  const auto significand = static_cast<std::uint64_t>(std::rint(std::ldexp(absolute_value, digits - 1 - exponent)));
  const auto field_below = static_cast<std::uint64_t>(exponent + max_exponent - 1);
  return (std::signbit(x) ? sign_of_16_bits : 0) | ((field_below << (digits - 1)) + significand);
}

void Format::store(const double* values, std::size_t count, std::byte* destination) const {
  if (bytes == 8) store_each<double>(values, count, destination, identity_conversion);
  if (bytes == 4) store_each<float>(values, count, destination, identity_conversion);
  if (bytes == 2) store_each<std::uint16_t>(values, count, destination, [this](double x) { return encode(x); });
}

void Format::load(const std::byte* source, std::size_t count, double* values) const {
  if (bytes == 8) load_each<double>(source, count, values, identity_conversion);
  if (bytes == 4) load_each<float>(source, count, values, identity_conversion);
  if (bytes == 2) load_each<std::uint16_t>(source, count, values, [this](std::uint16_t bits) { return decode(bits); });
}

}  // namespace test

// Inputs. All are seeded, and rounded to their format. None is subnormal or infinite where the build does not support
// those.
#pragma once

#include <random>

#include "reference/format.hpp"

namespace test {

using Random = std::mt19937_64;

// N(0, 3^2).
Values make_ordinary_values(const Format& format, std::size_t count, Random& random);

// Zeros, the format's extremes, infinities, NaN, and the neighbours of kinks and of exp's thresholds.
Values make_special_values(const Format& format);

// Spread over every binade, and densely over the range where the functions bend and underflow.
Values make_varied_values(const Format& format, std::size_t count, Random& random);

// Every stride-th bit pattern of a 16-bit format.
Values make_all_values(const Format& format, std::size_t stride = 1);

enum class Logits {
  ordinary,
  spread,  // so widely that most outputs underflow
  offset,  // far from zero
  equal,
  ascending,         // the running maximum keeps changing
  dominated,         // by one entry
  barely_dominated,  // by an entry whose exponential is just over a power of two, and 2^19 to 2^22 times the others
  near_threshold,    // the maximum is in [-17, -8] or [39, 45]
  extreme,           // up to the largest numbers of both signs
  masked,            // half are -inf
  all_masked,
  infinite,      // some are +inf
  contains_nan,  // one is NaN
  mixed          // each row is of another of the kinds above
};

Values make_logits(const Format& format, Logits kind, std::size_t rows, std::size_t length, Random& random);

}  // namespace test

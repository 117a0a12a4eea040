// Checks every function's value and derivative on all 2^32 floats, in device code. Prints the maximum errors, and fails
// if one exceeds its bound. With the argument --flush-to-zero, for a build with --use_fast_math, it skips subnormal
// inputs and results.
#include <actfn/actfn.hpp>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

namespace {

// The fields that functions.inc sets; see reference/definitions.hpp.
struct Traits {
  std::vector<std::vector<double>> parameters = {{}};
  bool exact = false;
  std::vector<double> range = {};
  double value_ulps = 4;
  double value_unit = 0;
  double crossing_scale = 0;
  bool rounds_argument = false;
  double output_slope = 2;
  bool output_keeps_sign = true;
};

// The functions that functions.inc calls, in double. CUDA's are within 5 ULP of double.
constexpr double infinity = INFINITY;
__device__ double clamp(double x, double low, double high) { return fmin(fmax(x, low), high); }
__device__ double logistic(double x) { return 1 / (1 + exp(-x)); }
__device__ double hyperbolic_tangent(double x) { return tanh(x); }
__device__ double log1p_exp(double x) { return fmax(x, 0.0) + log1p(exp(-fabs(x))); }
__device__ double normal_pdf(double x) { return exp(-x * x / 2) / sqrt(2 * M_PI); }
__device__ double normal_cdf(double x) { return normcdf(x); }
__device__ double gelu_cubic(double x) { return sqrt(8 / M_PI) * (x + 0.044715 * x * x * x); }
__device__ double gelu_cubic_derivative(double x) { return sqrt(8 / M_PI) * (1 + 3 * 0.044715 * x * x); }
__device__ double x_minus_tanh(double x) {
  return fabs(x) < 0.01 ? x * x * x * (1.0 / 3 - x * x * 2 / 15) : x - tanh(x);
}
__device__ double ramp(double x, double slope, double intercept) { return x / rint(1 / slope) + intercept; }

struct SweepOptions {
  double a;
  double b;
  bool is_derivative;
  bool is_fast;
  bool flushes_to_zero;
  bool rounds_argument;
  double min_unit;        // errors are in ULPs of a number at least this large
  double crossing_scale;  // see Traits
};

__device__ double get_ulp(double x) { return ldexp(1.0, max(ilogb(x), FLT_MIN_EXP - 1) - (FLT_MANT_DIG - 1)); }

// Returns the error in ULP, or for the fast tier as a fraction of max(1, |exact|). A wrong NaN gives infinity.
template <class Reference>
__device__ double compute_error(float input, float actual, const SweepOptions& options) {
  const auto compute_exact = [&](double x) {
    return Reference::compute(options.is_derivative, x, options.a, options.b);
  };
  if (isnan(input) || isnan(actual)) return isnan(input) && isnan(actual) ? 0 : infinity;
  const double x = clamp(input, -1e100, 1e100);  // the formulas give NaN at infinity
  const double exact = compute_exact(x);
  if (options.flushes_to_zero && (fabs(x) < FLT_MIN || fabs(exact) < FLT_MIN * (1 + 0x1p-19))) return 0;
  if (isinf(actual)) return actual * exact > 0 && fabs(exact) >= FLT_MAX ? 0 : infinity;
  if (options.is_fast) return fabs(actual - exact) / fmax(fabs(exact), 1.0);

  double error = fabs(actual - exact);
  if (options.rounds_argument) {
    error -= fmax(fabs(compute_exact(x - 2 * get_ulp(x)) - exact), fabs(compute_exact(x + 2 * get_ulp(x)) - exact));
  }
  const bool is_near_crossing = options.crossing_scale * x >= -2 && options.crossing_scale * x <= -0.25;
  return error / get_ulp(fmax(fabs(exact), is_near_crossing ? 0.25 : options.min_unit));
}

// The bits of a float error above the bits of its input, so that integer order is the order of the errors.
__managed__ unsigned long long max_error_and_input;

template <class Reference, class Functor>
__global__ void sweep_floats(Functor f, SweepOptions options) {
  unsigned long long result = 0;
  for (std::size_t bits = blockIdx.x * blockDim.x + threadIdx.x; bits >> 32 == 0; bits += gridDim.x * blockDim.x) {
    const float x = __uint_as_float(bits);
    const double error = compute_error<Reference>(x, options.is_derivative ? f.derivative(x) : f(x), options);
    result = max(result, static_cast<unsigned long long>(__float_as_uint(fmax(error, 0.0))) << 32 | bits);
  }
  atomicMax(&max_error_and_input, result);
}

// Returns whether both the value and the derivative are within their bounds.
template <class Reference, class Functor>
bool check_function(const char* name, Functor f, bool is_fast, bool flushes_to_zero) {
  std::vector<double> parameters = Reference::get_traits(0, 0).parameters.front();
  parameters.resize(2);
  const double a = static_cast<float>(parameters[0]);
  const double b = static_cast<float>(parameters[1]);
  const Traits traits = Reference::get_traits(a, b);
  bool has_passed = true;
  for (const bool is_derivative : {false, true}) {
    max_error_and_input = 0;
    sweep_floats<Reference>
        <<<4096, 256>>>(f, {a, b, is_derivative, is_fast, flushes_to_zero, traits.rounds_argument,
                            is_derivative ? 0 : traits.value_unit, is_derivative ? traits.crossing_scale : 0});
    if (cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess) std::abort();
    const float error = std::bit_cast<float>(static_cast<unsigned>(max_error_and_input >> 32));
    const float input = std::bit_cast<float>(static_cast<unsigned>(max_error_and_input));
    const double bound = is_fast ? 2.5e-4 : traits.exact ? 0 : is_derivative ? 8 : traits.value_ulps;
    std::printf("%s%s: %.3g at %.9g%s\n", name, is_derivative ? ".derivative" : "", error, input,
                error <= bound ? "" : " EXCEEDS ITS BOUND");
    has_passed &= error <= bound;
  }
  return has_passed;
}

#define FUNCTION(name, functor, value, derivative, ...)                                  \
  struct name##_reference {                                                              \
    static Traits get_traits(double a, double b) { return {__VA_ARGS__}; }               \
    __device__ static double compute(bool is_derivative, double x, double a, double b) { \
      return is_derivative ? (derivative) : (value);                                     \
    }                                                                                    \
  };
#define FAST(...)
#define FORMULA(...)
#include "reference/functions.inc"

}  // namespace

int main(int argc, char** argv) {
  const bool flushes_to_zero = argc > 1 && std::string_view(argv[1]) == "--flush-to-zero";
  bool has_passed = true;
#define FUNCTION(name, ...) \
  has_passed &= check_function<name##_reference>(#name, decltype(actfn::name){}, false, flushes_to_zero);
#define FAST(name, ...) \
  has_passed &= check_function<name##_reference>("fast::" #name, decltype(actfn::fast::name){}, true, flushes_to_zero);
#define FORMULA(...)
#include "reference/functions.inc"
  return has_passed ? 0 : 1;
}

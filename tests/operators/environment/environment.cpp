#include <actfn/isa.hpp>
#include <string_view>

#include "operators/operator_info.hpp"

namespace test::library {

bool uses_fast_math() {
#ifdef __FAST_MATH__
  return true;
#else
  return false;
#endif
}

bool uses_exceptions() {
#ifdef __cpp_exceptions
  return true;
#else
  return false;
#endif
}

bool uses_sanitizer() {
#ifdef __clang__
  return __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) ||
         __has_feature(undefined_behavior_sanitizer);
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  return true;
#else
  return false;
#endif
}

bool is_optimized() {
#ifdef ACTFN_TEST_DEBUG_BUILD  // no predefined macro distinguishes -Og from -O2
  return false;
#else
  return ACTFN_OPTIMIZED_BUILD != 0;
#endif
}

// The names are views of string literals, so they end in a null.
const char* isa() { return actfn::isa().data(); }

const char* get_supported_isa(std::size_t index) {
  const auto names = actfn::supported_isas();
  return index < names.size() ? names[index].data() : nullptr;
}

void limit_isa(const char* name) { actfn::limit_isa(name); }

}  // namespace test::library

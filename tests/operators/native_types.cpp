// The compiler's own 16-bit types, where it has them.
#include <actfn/sigmoid.hpp>

#include "operators/registration.hpp"

#if __has_include(<stdfloat>)
#include <stdfloat>
#endif

namespace test {

#ifdef __STDCPP_BFLOAT16_T__
template <>
inline constexpr Type type_of<std::bfloat16_t> = Type::bfloat16;
#endif

static const StaticInitializer registration([] {
  [[maybe_unused]] const Label label{.function = "sigmoid", .route = Route::native_type};
  [[maybe_unused]] const auto make = ACTFN_TEST_FIXED_FACTORY(actfn::sigmoid);
// Before GCC 13, only x86 has the type in C++, though other targets define the macro.
#if defined(__FLT16_MANT_DIG__) && (defined(__clang__) || __GNUC__ >= 13 || defined(__SSE2__))
  __extension__ using Half = _Float16;  // which std::float16_t names too
  register_plain_operator<Half, Kind::value, Layout::flat>(label, make);
#endif
#ifdef __STDCPP_BFLOAT16_T__
  register_plain_operator<std::bfloat16_t, Kind::value, Layout::flat>(label, make);
#endif
});

}  // namespace test

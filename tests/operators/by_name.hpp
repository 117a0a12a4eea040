#pragma once

#include <actfn/by_name.hpp>
#include <string_view>

#include "operators/elementwise.hpp"

namespace test {

// The defaults are spelt out, since some names have none.
template <actfn::Tier tier>
constexpr auto make_by_name = [](const Arguments& arguments) {
  actfn::Options options{.tier = tier};
  const bool has_only_beta =
      arguments.function == std::string_view("silu") || arguments.function == std::string_view("softplus");
  if (arguments.parameter_count > 0) (has_only_beta ? options.beta : options.alpha) = arguments.parameters[0];
  if (arguments.parameter_count > 1) options.beta = arguments.parameters[1];
  return actfn::by_name(arguments.function, options);
};

// Call it in the unit that registers the same kind directly, with which it shares its kernels.
template <Kind kind>
void register_by_name() {
#define FUNCTION(name, ...)                                                                        \
  register_plain_operator<float, kind, Layout::flat>({.function = #name, .route = Route::by_name}, \
                                                     make_by_name<actfn::Tier::accurate>);
#define FAST(name, ...)                                                                                                \
  register_plain_operator<float, kind, Layout::flat>({.function = #name, .tier = Tier::fast, .route = Route::by_name}, \
                                                     make_by_name<actfn::Tier::fast>);
#define FORMULA(...)
#include "reference/functions.inc"
}

}  // namespace test

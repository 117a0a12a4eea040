// Finds a function by the name that a model file gives it.
#pragma once

#include <cstring>

#include "checked_integer.hpp"
#include "function_list.hpp"

namespace actfn::detail {

enum class FunctionId : unsigned char {
#define ACTFN_ENUMERATOR(object, ...) object,
  ACTFN_FOR_EACH_FUNCTION(ACTFN_ENUMERATOR) ACTFN_FOR_EACH_ROW_FUNCTION(ACTFN_ENUMERATOR)
#undef ACTFN_ENUMERATOR
};

// How a name treats one of the two parameters in actfn::Options.
struct ParameterRule {
  enum class Usage { absent, optional, required, fixed };

  Usage usage;
  double value = 0;

  static consteval ParameterRule absent() { return {Usage::absent}; }
  static consteval ParameterRule optional(double default_value) { return {Usage::optional, default_value}; }
  static consteval ParameterRule required() { return {Usage::required}; }
  static consteval ParameterRule fixed(double value) { return {Usage::fixed, value}; }
};

struct FunctionInfo {
  FunctionId id;
  const char* name;
  const char* aliases;  // separated by spaces
  ParameterRule alpha;
  ParameterRule beta;
};

namespace {

constexpr double open_bound = from_bits<double>(FloatTraits<double>::infinity_bits);

// Indexed by FunctionId. The entries after those name a function with particular parameter rules.
constexpr FunctionInfo function_table[] = {
#define ACTFN_ENTRY(object, functor, tiers, alpha, beta, aliases) \
  {FunctionId::object, #object, aliases, ParameterRule::alpha, ParameterRule::beta},
    ACTFN_FOR_EACH_FUNCTION(ACTFN_ENTRY) ACTFN_FOR_EACH_ROW_FUNCTION(ACTFN_ENTRY)
#undef ACTFN_ENTRY
        {FunctionId::silu, "quick_gelu", "", ParameterRule::absent(), ParameterRule::fixed(1.702)},
    {FunctionId::hard_tanh, "clip", "", ParameterRule::optional(-open_bound), ParameterRule::optional(open_bound)},
    {FunctionId::threshold, "thresholded_relu", "", ParameterRule::optional(1), ParameterRule::fixed(0)},
};

// Compares `name` with each word of `words`, ignoring letter case, '_' and '-'.
constexpr bool contains_name(const char* words, const char* name, std::size_t length) {
  while (*words != '\0') {
    std::size_t i = 0;
    for (; i < length; ++i) {
      if (name[i] == '_' || name[i] == '-') continue;
      if (*words == '_') ++words;
      const int letter = name[i] >= 'A' && name[i] <= 'Z' ? name[i] - 'A' + 'a' : name[i];
      if (*words == ' ' || *words == '\0' || *words != letter) break;
      ++words;
    }
    if (i == length && (*words == ' ' || *words == '\0')) return true;
    while (*words != '\0' && *words++ != ' ') {
    }
  }
  return false;
}

[[noreturn, maybe_unused]] ACTFN_COLD void throw_unknown_name(const char* name, std::size_t length) {
  char known_names[1024] = "";
  for (const FunctionInfo& function : function_table) {
    const std::size_t size = std::strlen(known_names);
    std::snprintf(known_names + size, sizeof known_names - size, " %s%s%s", function.name,
                  *function.aliases == '\0' ? "" : " ", function.aliases);
  }
  throw_invalid_argument({"by_name"}, "name is \"%.*s\", expected one of:%s", static_cast<int>(min_size(length, 80)),
                         length == 0 ? "" : name, known_names);
}

constexpr const FunctionInfo& find_function_by_name(const char* name, std::size_t length) {
  for (const FunctionInfo& function : function_table) {
    if (contains_name(function.name, name, length) || contains_name(function.aliases, name, length)) return function;
  }
  throw_unknown_name(name, length);
}

}  // namespace
}  // namespace actfn::detail

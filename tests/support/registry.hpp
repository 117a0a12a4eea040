// The operators that are linked into this program.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/definitions.hpp"

namespace test {

const std::vector<OperatorInfo>& get_all_operators();

// Null if this program lacks it.
const OperatorInfo* find_operator(const Label& label, Type type, Kind kind);

std::string describe(const OperatorInfo& op);

inline bool is_named(const OperatorInfo& op, std::string_view function) { return op.function == function; }
inline bool is_elementwise(const OperatorInfo& op) { return op.family == Family::elementwise; }

// The library's elementwise functions, as opposed to users' formulas.
inline bool is_built_in(const OperatorInfo& op) { return is_elementwise(op) && op.route != Route::formula; }

inline bool has_temperature(const OperatorInfo& op) { return std::string_view(op.function).ends_with("softmax"); }

// Softmax and everything made from it.
inline bool is_softmax_family(const OperatorInfo& op) {
  return has_temperature(op) || is_named(op, "logsumexp") || is_named(op, "cross_entropy");
}

// The parameters of the predefined object.
Parameters get_default_parameters(const OperatorInfo& op);

}  // namespace test

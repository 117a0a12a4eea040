#include "support/registry.hpp"

#include <algorithm>

namespace test {
namespace {

std::vector<OperatorInfo>& get_registry() {
  static std::vector<OperatorInfo> operators;
  return operators;
}

}  // namespace

void add_to_registry(const OperatorInfo& op) { get_registry().push_back(op); }

const std::vector<OperatorInfo>& get_all_operators() { return get_registry(); }

const OperatorInfo* find_operator(const Label& label, Type type, Kind kind) {
  const auto found = std::ranges::find_if(get_registry(), [&](const OperatorInfo& op) {
    return is_named(op, label.function) && op.tier == label.tier && op.route == label.route && op.type == type &&
           op.kind == kind;
  });
  return found != get_registry().end() ? &*found : nullptr;
}

std::string describe(const OperatorInfo& op) {
  constexpr const char* kinds[] = {"", ".derivative", ".backward", ".backward_add", ".backward_from_output"};
  constexpr const char* routes[] = {"", "", ", by name", ", on threads", ", the compiler's own type"};
  return std::string(op.tier == Tier::fast ? "fast::" : "") + op.function + kinds[static_cast<int>(op.kind)] + " of " +
         get_format(op.type).name + routes[static_cast<int>(op.route)];
}

Parameters get_default_parameters(const OperatorInfo& op) {
  if (is_elementwise(op)) return find_definition(op.function)->get_parameter_sets().front();
  return has_temperature(op) ? Parameters{1} : Parameters{};
}

}  // namespace test

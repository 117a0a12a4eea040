// Turns a callable of the library into operators.
#pragma once

#include <actfn/axis.hpp>
#include <actfn/causal_softmax.hpp>
#include <actfn/float16.hpp>
#include <actfn/rows.hpp>
#include <span>
#include <type_traits>
#include <utility>

#include "operators/operator_info.hpp"

namespace test {

inline constexpr Role in{Access::read, Extent::full};
inline constexpr Role out{Access::write, Extent::full};
inline constexpr Role added{Access::add, Extent::full};
inline constexpr Role row_in{Access::read, Extent::per_row};
inline constexpr Role row_out{Access::write, Extent::per_row};
inline constexpr Role column_in{Access::read, Extent::per_column};
inline constexpr Role column_out{Access::write, Extent::per_column};
inline constexpr Role column_added{Access::add, Extent::per_column};
inline constexpr Role targets{Access::read, Extent::targets};

template <class T>
inline constexpr Type type_of = std::is_same_v<T, float>             ? Type::float32
                                : std::is_same_v<T, double>          ? Type::float64
                                : std::is_same_v<T, actfn::bfloat16> ? Type::bfloat16
                                                                     : Type::float16;

template <Kind kind>
auto invoke(const auto& f, const auto&... operands) {
  if constexpr (kind == Kind::value) return f(operands...);
  if constexpr (kind == Kind::derivative) return f.derivative(operands...);
  if constexpr (kind == Kind::backward) return f.backward(operands...);
  if constexpr (kind == Kind::backward_add) return f.backward_add(operands...);
  if constexpr (kind == Kind::backward_from_output) return f.backward_from_output(operands...);
}

template <class T, Role role, bool as_rows>
auto make_view(const Operand& operand) {
  using StorageType = std::conditional_t<role.extent == Extent::targets, Target, T>;
  auto* data =
      static_cast<std::conditional_t<role.access == Access::read, const StorageType, StorageType>*>(operand.data);
  if constexpr (as_rows && role.extent == Extent::full) {
    return actfn::Rows{data, operand.rows, operand.columns, operand.stride};
  } else {
    return std::span(data, operand.rows * operand.columns);
  }
}

// Factory is a stateless lambda that builds the callable from the Arguments.
template <class T, class Factory, Kind kind, Layout layout, Role... roles>
struct TypeErasedCall {
  static void call(const Arguments& arguments) {
    constexpr auto indices = std::make_index_sequence<sizeof...(roles)>();
    if constexpr (layout != Layout::one_row) {
      if (arguments.as_rows) return call_with_views<true>(arguments, indices);
    }
    call_with_views<false>(arguments, indices);
  }

  template <bool as_rows, std::size_t... i>
  static void call_with_views(const Arguments& arguments, std::index_sequence<i...>) {
    if constexpr (layout == Layout::last_axis || layout == Layout::any_axis) {
      if (arguments.rank != 0) {
        const actfn::Axis axis{std::span(arguments.extents, arguments.rank), arguments.axis};
        return invoke_and_store_result(arguments, make_view<T, roles, as_rows>(arguments.operands[i])..., axis);
      }
    }
    if constexpr (layout == Layout::causal) {
      const actfn::Causal causal{arguments.queries, arguments.keys, arguments.offset};
      invoke_and_store_result(arguments, make_view<T, roles, as_rows>(arguments.operands[i])..., causal);
    } else {
      invoke_and_store_result(arguments, make_view<T, roles, as_rows>(arguments.operands[i])...);
    }
  }

  static void invoke_and_store_result(const Arguments& arguments, const auto&... operands) {
    const auto f = Factory()(arguments);
    if constexpr (std::is_void_v<decltype(invoke<kind>(f, operands...))>) {
      invoke<kind>(f, operands...);
    } else {
      *arguments.result = invoke<kind>(f, operands...);
    }
  }

  static double call_scalar(const Arguments& arguments, double x) {
    return static_cast<double>(invoke<kind>(Factory()(arguments), static_cast<T>(x)));
  }
};

template <class T, Kind kind, Layout layout, Role... roles, class Factory>
void register_operator(const Label& label, Factory, double (*scalar)(const Arguments&, double) = nullptr) {
  const auto call = &TypeErasedCall<T, Factory, kind, layout, roles...>::call;
  add_to_registry({label, type_of<T>, kind, layout, sizeof...(roles), {roles...}, call, scalar});
}

// The calls that take x and y, or x, dy and dx, all of one size.
template <class T, Kind kind, Layout layout, class Factory>
void register_plain_operator(const Label& label, Factory make) {
  if constexpr (kind == Kind::backward_add) {
    register_operator<T, kind, layout, in, in, added>(label, make);
  } else if constexpr (kind == Kind::backward || kind == Kind::backward_from_output) {
    register_operator<T, kind, layout, in, in, out>(label, make);
  } else if constexpr (layout == Layout::flat && (type_of<T> == Type::float32 || type_of<T> == Type::float64)) {
    register_operator<T, kind, layout, in, out>(label, make, &TypeErasedCall<T, Factory, kind, layout>::call_scalar);
  } else {
    register_operator<T, kind, layout, in, out>(label, make);
  }
}

// A factory for a callable with no parameters.
#define ACTFN_TEST_FIXED_FACTORY(...) [](const Arguments&) { return __VA_ARGS__; }

// A factory for a predefined object, or for the functor built from the parameters a and b.
#define ACTFN_TEST_FACTORY(predefined, ...)                            \
  [](const Arguments& arguments) {                                     \
    [[maybe_unused]] const double a = arguments.parameters[0];         \
    [[maybe_unused]] const double b = arguments.parameters[1];         \
    return arguments.use_predefined_object ? predefined : __VA_ARGS__; \
  }

// Runs a function before main; each unit registers its operators with one.
struct StaticInitializer {
  explicit StaticInitializer(void (*function)()) { function(); }
};

}  // namespace test

// An operator is one call of the library on one element type, with its types erased. Only the units in operators/
// instantiate the library, so only they need the compiler and flags under test; the checkers see these plain structs.
#pragma once

#include <cstddef>

namespace test {

enum class Type { float32, float64, float16, bfloat16 };
enum class Kind { value, derivative, backward, backward_add, backward_from_output };
enum class Family { elementwise, softmax, fused };
enum class Tier { accurate, fast };

// How the callable is obtained.
enum class Route { direct, formula, by_name, threads, native_type };

// How a call obtains the shape of its data.
enum class Layout {
  flat,       // it has none
  rows,       // from the size of a per-row or per-column operand
  one_row,    // everything is one row
  last_axis,  // from an Axis, which must name the last
  any_axis,   // from an Axis
  causal,     // from a Causal
};

// What a call does with an operand, and how large the operand is.
enum class Access { read, write, add };
enum class Extent { full, per_row, per_column, square, targets };
struct Role {
  Access access;
  Extent extent;
};

inline constexpr std::size_t max_operands = 6;
using Target = int;

struct Operand {
  void* data;
  std::size_t rows;
  std::size_t columns;
  std::size_t stride;
};

struct Arguments {
  const char* function;
  Operand operands[max_operands];
  bool as_rows;  // full operands are passed as Rows rather than as spans

  bool use_predefined_object;  // call actfn::name rather than a functor built from the parameters
  std::size_t parameter_count;
  double parameters[2];

  std::size_t rank;  // 0: pass no Axis
  std::ptrdiff_t extents[3];
  int axis;

  std::size_t queries;
  std::size_t keys;
  std::ptrdiff_t offset;

  double* result;  // receives what the call returns, if anything
};

struct Label {
  const char* function;
  Family family = Family::elementwise;
  Tier tier = Tier::accurate;
  Route route = Route::direct;
};

struct OperatorInfo : Label {
  Type type;
  Kind kind;
  Layout layout;
  std::size_t operand_count;
  Role roles[max_operands];
  void (*call)(const Arguments&);
  double (*scalar)(const Arguments&, double x);  // null where there is no scalar form
};

// Defined by the checkers, for the operators.
void add_to_registry(const OperatorInfo& op);
std::size_t get_thread_count();
void run_tasks(std::size_t count, void (*task)(const void* context, std::size_t index), const void* context);

// Defined by the operators, for the checkers.
namespace library {
bool uses_fast_math();
bool uses_exceptions();
bool uses_sanitizer();
bool is_optimized();
const char* isa();
const char* get_supported_isa(std::size_t index);  // null past the last
void limit_isa(const char* name);

struct EarlyResults {
  float sigmoid[3];
  float softmax[3];
};
const EarlyResults& get_results_before_main();  // of {1, 2, 3}

struct PrimitiveReport {
  const char* isa;
  std::size_t check_count;
  const char* first_failure;  // the primitive's name, or null
};
PrimitiveReport test_primitives();  // of the selected back end
}  // namespace library

}  // namespace test

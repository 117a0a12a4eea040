// Prints values of the library in hexadecimal. tests/integration/platform/fast-math-flags compares them between sets of
// flags.
#include <actfn/actfn.hpp>
#include <cstdio>

namespace {

constexpr std::size_t count = 1001;

template <class T>
void print_values(const char* name, const T (&values)[count]) {
  for (std::size_t i = 0; i < count; ++i)
    std::printf("%s %s[%zu] %.17g\n", actfn::isa().data(), name, i, static_cast<double>(values[i]));
}

template <class T>
void print_function(const char* name, const auto& f, const T (&x)[count]) {
  T y[count];
  f(x, y);
  print_values(name, y);
}

template <class T>
void print_functions() {
  T x[count];
  T y[count];
  for (std::size_t i = 0; i < count; ++i)
    x[i] = static_cast<T>(static_cast<int>(i) - 500) * (sizeof(T) == 4 ? T{0.25} : T{2});
  print_function("sigmoid", actfn::sigmoid, x);
  print_function("tanh", actfn::tanh, x);
  print_function("gelu", actfn::gelu, x);
  print_function("softplus", actfn::softplus, x);
  print_function("softmax", actfn::softmax, x);
  print_function(
      "sqrt", [](auto& a, auto& b) { actfn::transform(a, b, [](auto v) { return actfn::sqrt(v * v * 3); }); }, x);
  for (std::size_t i = 0; i < count; ++i) y[i] = actfn::sigmoid(x[i]);
  print_values("scalar_sigmoid", y);
  for (std::size_t i = 0; i < count; ++i) y[i] = actfn::gelu.derivative(x[i]);
  print_values("scalar_gelu_derivative", y);
}

}  // namespace

int main() {
  for (const std::string_view isa : actfn::supported_isas()) {
    actfn::limit_isa(isa);
    print_functions<float>();
    print_functions<double>();
  }
}

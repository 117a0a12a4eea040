// One call through each loop of the library, with the results printed to the last bit. It holds its data in plain
// arrays, so that it brings no inline function of its own to the linker.
#include <actfn/actfn.hpp>
#include <cstdio>
#include <cstring>

namespace {

constexpr int count = 72;

struct Square {
  auto value(auto x) const { return x * x; }
  auto derivative(auto x) const { return 2 * x; }
};

// Ordinary numbers, and the special ones that code built with -ffast-math would get wrong.
void fill(float (&x)[count]) {
  for (int i = 0; i < count; ++i) x[i] = static_cast<float>(i - 36) * 2.75F;
  constexpr unsigned nan_and_infinities[] = {0x7fc00000, 0x7f800000, 0xff800000};
  std::memcpy(x, nan_and_infinities, sizeof nan_and_infinities);
}

template <class T>
void print_values(const char* name, const T (&values)[count]) {
  std::printf("%s:", name);
  for (const T& value : values) std::printf(" %a", static_cast<double>(value));
  std::printf("\n");
}

}  // namespace

int main() {
  float x[count];
  float y[count];
  double wide[count];
  actfn::float16 narrow[count];
  fill(x);
  std::printf("isa: %s\n", actfn::isa().data());

  for (int i = 0; i < count; ++i) {
    y[i] = actfn::sigmoid(x[i]) + actfn::LeakyRelu{0.2}.derivative(x[i]);
    wide[i] = static_cast<double>(x[i]);
    narrow[i] = actfn::float16(x[i]);
  }
  print_values("scalars", y);

  actfn::sigmoid(x, y);
  print_values("sigmoid", y);
  actfn::tanh.backward(wide, wide, wide);
  print_values("tanh.backward", wide);
  actfn::gelu(narrow, narrow);
  print_values("gelu", narrow);
  actfn::Activation<Square>{}(x, y);
  print_values("formula", y);
  actfn::transform(x, y, y, [](auto a, auto b) { return actfn::exp(a) + b; });
  print_values("transform", y);
  actfn::Softmax{0.7}(x, y, actfn::Axis{{8, 9}, 1});
  print_values("softmax", y);

#ifdef __cpp_exceptions
  try {
    float shorter[count - 1];
    actfn::sigmoid(x, shorter);
  } catch (const std::invalid_argument& error) {
    std::printf("%s\n", error.what());
  }
#endif
}

// A plug-in for tests/integration/platform/plugins. It uses each kind of variable that the library defines.
#include <actfn/actfn.hpp>

extern "C" float process(float input) {
  float values[] = {input, actfn::sigmoid(input)};
  actfn::sigmoid(values, values);
  actfn::swiglu(values, values, values);
  actfn::transform(values, values, [](auto v) { return actfn::exp(v); });
  actfn::softmax(values, values);
  return values[0];
}

extern "C" const char* get_isa() { return actfn::isa().data(); }

extern "C" void limit_to_portable() { actfn::limit_isa("portable"); }

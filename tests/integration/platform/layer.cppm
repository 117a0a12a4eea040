module;
#include <actfn/actfn.hpp>
export module layer;

export float compute_first_probability(float logit) {
  float values[] = {logit, 0};
  actfn::relu(values, values);
  actfn::softmax(values, values);
  return values[0];
}

// Prints the common functions and their derivatives on [-7, 7] as CSV, for tools/plot_functions.py.
#include <actfn/actfn.hpp>

#include <array>
#include <print>

namespace {

void tabulate(const char* name, const auto& f) {
  for (int i = -700; i <= 700; ++i) {
    const double x = i / 100.0;
    std::println("{},{:g},{:.9g},{:.9g}", name, x, f(x), f.derivative(x));
  }
}

/// Softmax as a curve: the first of three probabilities, as its own logit moves.
struct FirstProbability {
  double operator()(double x) const {
    std::array row{x, 0.0, 1.0};
    actfn::softmax(row, row);
    return row[0];
  }
  double derivative(double x) const {
    const std::array row{x, 0.0, 1.0};
    std::array<double, 9> jacobian;
    actfn::softmax.derivative(row, jacobian);
    return jacobian[0];
  }
};

}  // namespace

int main() {
  std::println("function,x,value,derivative");
  tabulate("step", actfn::step);
  tabulate("sigmoid", actfn::sigmoid);
  tabulate("tanh", actfn::tanh);
  tabulate("relu", actfn::relu);
  tabulate("leaky_relu", actfn::LeakyRelu{0.1});
  tabulate("linear", actfn::linear);
  tabulate("softmax", FirstProbability{});
  tabulate("elu", actfn::elu);
  tabulate("selu", actfn::selu);
  tabulate("silu", actfn::silu);
  tabulate("gelu", actfn::gelu);
  tabulate("gelu_tanh", actfn::gelu_tanh);
  tabulate("mish", actfn::mish);
  tabulate("softplus", actfn::softplus);
  tabulate("log_sigmoid", actfn::log_sigmoid);
  tabulate("softsign", actfn::softsign);
  tabulate("hard_sigmoid", actfn::hard_sigmoid);
  tabulate("hard_swish", actfn::hard_swish);
  tabulate("hard_tanh", actfn::hard_tanh);
  tabulate("relu6", actfn::relu6);
  tabulate("squared_relu", actfn::squared_relu);
}

#include <actfn/actfn.hpp>
#include <actfn/by_name.hpp>

#include "api/common.hpp"

namespace test {
namespace {

using actfn::by_name;

// Enough points to distinguish any two functions.
bool is_same_function(const actfn::AnyActivation& named, const auto& f) {
  const Floats x{-7, -2.75f, -0.4f, 0.3f, 2.75f, 7};
  return std::ranges::all_of(x, [&](float t) { return are_close({named(t)}, {f(t)}); });
}

void check_aliases(const auto& f, std::initializer_list<const char*> aliases) {
  for (const char* alias : aliases) {
    INFO(alias);
    CHECK(is_same_function(by_name(alias), f));
  }
}

TEST_CASE("The aliases of PyTorch, ONNX, Keras and Hugging Face are known", "[by name]") {
  check_aliases(actfn::linear, {"linear", "Identity"});
  check_aliases(actfn::relu, {"ReLU", "Relu"});
  check_aliases(actfn::relu6, {"ReLU6"});
  check_aliases(actfn::squared_relu, {"relu2", "squared_relu"});
  check_aliases(actfn::elu, {"ELU"});
  check_aliases(actfn::selu, {"SELU"});
  check_aliases(actfn::silu, {"SiLU", "swish"});
  check_aliases(actfn::Silu{1.702}, {"quick_gelu"});
  check_aliases(actfn::gelu, {"GELU", "gelu_python"});
  check_aliases(actfn::gelu_tanh, {"gelu_new", "gelu_fast", "gelu_pytorch_tanh", "gelu_accurate"});
  check_aliases(actfn::hard_swish, {"Hardswish", "hard_silu"});
  check_aliases(actfn::hard_tanh, {"Hardtanh"});
  check_aliases(actfn::log_sigmoid, {"LogSigmoid"});
}

TEST_CASE("Letter case, hyphens and underscores make no difference", "[by name]") {
  for (const char* alias : {"gelu_tanh", "GeluTanh", "GELU-TANH", "gelutanh", "gelu_new"}) {
    CHECK(by_name(alias).name() == "gelu_tanh");
  }
}

TEST_CASE("A name on whose parameters the frameworks disagree requires explicit parameters", "[by name]") {
  CHECK(throws_invalid_argument([] { by_name("leaky_relu"); }, "alpha"));
  CHECK(throws_invalid_argument([] { by_name("HardSigmoid"); }, "alpha"));
  CHECK(is_same_function(by_name("LeakyReLU", {.alpha = 0.3}), actfn::LeakyRelu{0.3}));
  CHECK(is_same_function(by_name("HardSigmoid", {.alpha = 0.2, .beta = 0.5}), actfn::HardSigmoid{0.2, 0.5}));
}

TEST_CASE("A parameter that the function lacks is an error", "[by name]") {
  CHECK(throws_invalid_argument([] { by_name("tanh", {.alpha = 2}); }, "alpha"));
  CHECK(throws_invalid_argument([] { by_name("elu", {.beta = 2}); }, "beta"));
}

TEST_CASE("An unknown name is an error that lists the known names", "[by name]") {
  const std::string message = get_error_message([] { by_name("sigmund"); }).value_or("");
  CHECK(message.contains("sigmund"));
  for (const char* name :
       {"step",       "sigmoid",   "tanh",      "relu",         "leaky_relu", "linear",      "elu",      "selu",
        "silu",       "gelu",      "gelu_tanh", "mish",         "softplus",   "log_sigmoid", "softsign", "hard_sigmoid",
        "hard_swish", "hard_tanh", "relu6",     "squared_relu", "softmax",    "log_softmax"}) {
    CHECK(message.contains(name));
  }
  for (const std::string& name : {std::string(), std::string("_"), std::string("relu\0x", 6), std::string(5000, 'a')}) {
    CHECK(throws_invalid_argument([&] { by_name(name); }, "expected one of"));
  }
}

TEST_CASE("A named function is a small value that outlives its name", "[by name]") {
  STATIC_REQUIRE((std::is_trivially_copyable_v<actfn::AnyActivation> && sizeof(actfn::AnyActivation) <= 64));
  std::string name = "Mish";
  const actfn::AnyActivation f = by_name(name);
  name.assign(4, '?');
  CHECK(f.name() == "mish");
  CHECK(compute_output(f, make_ordinary_floats(50)) == compute_output(actfn::mish, make_ordinary_floats(50)));
}

TEST_CASE("The tier is an option, which a function with no fast form ignores", "[by name]") {
  const Floats x = make_ordinary_floats(50);
  CHECK(compute_output(by_name("gelu", {.tier = actfn::Tier::fast}), x) == compute_output(actfn::fast::gelu, x));
  CHECK(compute_output(by_name("elu", {.tier = actfn::Tier::fast}), x) == compute_output(actfn::elu, x));
}

TEST_CASE("A named function reports whether it has backward_from_output", "[by name]") {
  CHECK(by_name("tanh").has_backward_from_output());
  CHECK_FALSE(by_name("gelu").has_backward_from_output());
  Floats v(3);
  CHECK(throws_invalid_argument([&] { by_name("gelu").backward_from_output(v, v, v); }, "gelu"));
}

TEST_CASE("softmax and log_softmax are known, and throw for a scalar", "[by name]") {
  const Floats x = make_ordinary_floats(50);
  CHECK(compute_output(by_name("Softmax"), x) == compute_output(actfn::softmax, x));
  CHECK(compute_output(by_name("LogSoftmax"), x) == compute_output(actfn::log_softmax, x));
  CHECK(throws_invalid_argument([] { by_name("softmax")(1.0f); }, "softmax"));
}

}  // namespace
}  // namespace test

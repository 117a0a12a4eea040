#include <actfn/parallel.hpp>
#include <actfn/tanh.hpp>

#include "api/common.hpp"

namespace test {
namespace {

TEST_CASE("OpenMP's threads give the bits of one thread", "[threads]") {
  for (const std::size_t size : {std::size_t{500'001}, std::size_t{9'000'001}}) {  // in the caches, and past them
    const Floats x = make_ordinary_floats(size);
    const bool are_equal = compute_output(actfn::tanh.on(actfn::openmp()), x) == compute_output(actfn::tanh, x);
    CHECK(are_equal);
  }
}

}  // namespace
}  // namespace test

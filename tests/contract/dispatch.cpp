// Contract 7: the back end is selected at run time, and can be capped.
#include "support/check.hpp"
#include "support/error_message.hpp"

namespace test {
namespace {

TEST_CASE("The widest back end that the CPU runs is selected at start-up", "[dispatch]") {
  std::size_t count = 0;
  while (library::get_supported_isa(count) != nullptr) ++count;
  REQUIRE(count > 0);
  CHECK(std::string(library::get_supported_isa(0)) == "portable");
  CHECK(get_initial_isa() == library::get_supported_isa(count - 1));
  if (const std::string expected = get_environment_variable("ACTFN_TEST_EXPECTED_ISA"); !expected.empty())
    CHECK(get_initial_isa() == expected);
}

// MinGW GCC has no back end wider than SSE2.
#if defined(__x86_64__) && (defined(__clang__) || !defined(_WIN32))
TEST_CASE("The back end agrees with the compiler's own CPU detection", "[dispatch]") {
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                          __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  CHECK(get_initial_isa() == (has_avx512 ? "avx512" : has_avx2 ? "avx2" : "sse2"));
}
#endif

TEST_CASE("limit_isa lowers the back end, and raises it again", "[dispatch]") {
  for (const std::string& isa : get_backends()) {
    library::limit_isa("portable");
    CHECK(std::string(library::isa()) == "portable");
    library::limit_isa(isa.c_str());
    CHECK(library::isa() == isa);
  }
}

TEST_CASE("limit_isa throws for an unknown name, and keeps the selected back end", "[dispatch]") {
  if (!can_observe_errors()) SKIP("this platform cannot recover from abort");
  const std::string before = library::isa();
  CHECK(throws_invalid_argument([] { library::limit_isa("mmx"); }, "mmx"));
  CHECK(library::isa() == before);
}

}  // namespace
}  // namespace test

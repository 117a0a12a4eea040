#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"

#ifdef ACTFN_TEST_CATCH2_V3
#include <catch2/catch_session.hpp>
#endif

#include <cstdio>

#include "support/settings.hpp"

int main(int argc, char** argv) {
  test::apply_settings();
  std::fprintf(stderr, "isa: %s\n", test::get_initial_isa().c_str());  // CTest reads the list of tests from stdout
  return Catch::Session().run(argc, argv);
}

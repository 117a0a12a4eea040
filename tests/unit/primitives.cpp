#include "support/check.hpp"

namespace test {
namespace {

TEST_CASE("Each primitive of each back end matches its scalar definition", "[primitives]") {
  for (const std::string& isa : get_backends()) {
    library::limit_isa(isa.c_str());
    const library::PrimitiveReport report = library::test_primitives();
    INFO("on " << isa);
    CHECK(report.isa == isa);
    CHECK(report.check_count >= 50);
    CHECK(std::string(report.first_failure != nullptr ? report.first_failure : "") == "");
  }
}

}  // namespace
}  // namespace test

// The cases of the comparison.
#pragma once

#include <string>
#include <vector>

#include "compare/adapter.hpp"

namespace bench {

struct BenchmarkCase {
  std::string function;
  Workload workload;
  std::string baseline = {};  // empty for whichever peer is the fastest

  std::string name() const;
};

struct Group {
  std::string title;
  std::vector<BenchmarkCase> cases;
};

const std::vector<Group>& get_groups();

}  // namespace bench

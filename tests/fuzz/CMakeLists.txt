# tools/test-exhaustive builds and runs this.
# The sanitizers bring their own operator new, and libFuzzer its own main.
file(GLOB sources CONFIGURE_DEPENDS *.cpp ../reference/*.cpp ../support/*.cpp ../operators/environment/*.cpp
  ../operators/attention.cpp ../operators/losses.cpp)
list(FILTER sources EXCLUDE REGEX "support/(main|check|repeated_input|allocations)[.]")
add_executable(actfn_fuzz ${sources})
target_link_libraries(actfn_fuzz PRIVATE actfn::actfn actfn_test_base)
target_compile_options(actfn_fuzz PRIVATE -O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all)
target_link_options(actfn_fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
# Only coverage of the library should steer the search.
set_source_files_properties(operators.cpp ../operators/attention.cpp ../operators/losses.cpp
  PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)

# None of this is part of `all`. tools/test-exhaustive builds and runs it.
add_executable(actfn_large_arrays EXCLUDE_FROM_ALL large_arrays.cpp)
target_link_libraries(actfn_large_arrays PRIVATE actfn_test_support actfn_test_environment actfn_operators)

file(GLOB sources CONFIGURE_DEPENDS sweep/*.cpp)
add_executable(actfn_sweep EXCLUDE_FROM_ALL ${sources}
  "$<FILTER:$<TARGET_OBJECTS:actfn_test_support>,EXCLUDE,support/(main|check|repeated_input)[.]>")
target_link_libraries(actfn_sweep PRIVATE actfn_operators actfn_test_environment)
add_dependencies(actfn_sweep actfn_test_support)
# The library keeps its plain flags. Only the comparison, which runs 10^12 times, is built for this CPU.
set_source_files_properties(sweep/every_float.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native;-fno-trapping-math")

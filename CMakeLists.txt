cmake_minimum_required(VERSION 4.4)

# The header holds the version, so that a copy of include/ carries it too.
file(STRINGS include/actfn/version.hpp version REGEX "^#define ACTFN_VERSION_(MAJOR|MINOR|PATCH) ")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)

project(actfn VERSION ${version} DESCRIPTION "Accurate, SIMD-fast activation functions" LANGUAGES CXX)

add_library(actfn INTERFACE)
add_library(actfn::actfn ALIAS actfn)
target_include_directories(actfn INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# A consumer's warning flags, such as -Wfloat-equal, must not apply to the headers. The project's own do.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(actfn PROPERTIES SYSTEM ON)
endif()
# C++20 is what GCC 16 compiles with no flag, and the newest that nvcc takes. All but the headers is C++23.
target_compile_features(actfn INTERFACE cxx_std_20)

option(ACTFN_INSTALL "Install the headers, the CMake package and the pkg-config file" ${PROJECT_IS_TOP_LEVEL})
if(ACTFN_INSTALL)
  include(tools/cmake/install.cmake)
endif()

# A project that vendors actfn gets the target above and nothing else.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

option(ACTFN_BUILD_TESTS "Build the tests" ON)
option(ACTFN_BUILD_EXAMPLES "Build the examples" ON)
option(ACTFN_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(ACTFN_BUILD_PEERS "Build the comparison with other libraries" OFF)
option(ACTFN_WARNINGS_AS_ERRORS "Fail the build of our own programs on a warning" ON)

include(tools/cmake/own_programs.cmake)
enable_testing()

if(ACTFN_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(ACTFN_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(ACTFN_BUILD_BENCHMARKS OR ACTFN_BUILD_PEERS)
  add_subdirectory(bench)
endif()

option(ACTFN_TEST_CONTRACT_ONLY "Build only the tests that run on every platform: contract/ and unit/" OFF)
option(ACTFN_TEST_PLATFORM_SCRIPTS "Run only the scripts in integration/platform, which install other toolchains" OFF)
option(ACTFN_TEST_WITH_TORCH "Test agreement with libtorch" OFF)
option(ACTFN_BUILD_FUZZER "Build the libFuzzer target (Clang only)" OFF)
option(ACTFN_TEST_ON_BOCHS "Allow for the inaccurate instructions of Bochs 2.7" OFF)
set(ACTFN_TEST_FILES "*" CACHE STRING "A glob that selects files in contract/ and operators/")
set(ACTFN_TEST_FILTER "" CACHE STRING "A Catch2 test specification for the contract tests on an emulator")
set(ACTFN_TEST_ENVIRONMENT "" CACHE STRING "Environment variables for the tests; see support/settings.hpp")
set(ACTFN_TEST_OPERATOR_FLAGS "" CACHE STRING "Flags for the units that instantiate the library, such as -ffast-math")
separate_arguments(operator_flags NATIVE_COMMAND "${ACTFN_TEST_OPERATOR_FLAGS}")

if(ACTFN_TEST_PLATFORM_SCRIPTS)
  add_subdirectory(integration/platform)
  return()
endif()

if(NOT WASI)
  find_package(Threads REQUIRED)
endif()
# An installed Catch2 is taken as it is, Debian's 2.13 included.
include(FetchContent)
if(CMAKE_CROSSCOMPILING)
  # A cross compiler must see Debian's single header without the rest of /usr/include.
  file(COPY /usr/include/catch2 DESTINATION include)
  add_library(Catch2::Catch2 INTERFACE IMPORTED)
  target_include_directories(Catch2::Catch2 INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/include)
  set(Catch2_VERSION 2)
else()
  FetchContent_Declare(Catch2 GIT_REPOSITORY https://github.com/catchorg/Catch2.git GIT_TAG v3.16.0 GIT_SHALLOW ON
    FIND_PACKAGE_ARGS)
  FetchContent_MakeAvailable(Catch2)
  include(Catch)
endif()

add_library(actfn_test_base INTERFACE)
target_include_directories(actfn_test_base INTERFACE .)
target_link_libraries(actfn_test_base INTERFACE actfn_warnings $<TARGET_NAME_IF_EXISTS:Threads::Threads>)
# Sanitizers and link-time optimisation need their flags at the link too.
target_link_options(actfn_test_base INTERFACE "$<FILTER:${operator_flags},INCLUDE,^-f(sanitize|lto|fast-math)>")
if(ACTFN_TEST_ON_BOCHS)
  # Its x87 logarithm is too coarse for references in long double. It rounds ties wrongly in vcvtps2ph and vreduceps,
  # and 16-bit inputs often are ties.
  target_compile_definitions(actfn_test_base INTERFACE ACTFN_TEST_DOUBLE_DOUBLE_REFERENCE ACTFN_TEST_SKIP_16_BIT_BOUNDS)
  string(APPEND ACTFN_TEST_FILTER "~[16-bit]")
endif()

# Operators and test cases register themselves from static initialisers, which an archive would drop.
function(actfn_test_objects name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${name} OBJECT ${sources})
  target_link_libraries(${name} PUBLIC actfn_test_base)
endfunction()

function(actfn_test_operators name)
  actfn_test_objects(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE actfn::actfn)
  target_compile_options(${name} PRIVATE ${operator_flags})
endfunction()

# The files of one unit share the parsing of Catch2, and the library's kernels.
function(actfn_unity_build target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# The checkers cannot see the library's headers. They compile in half the time at a lower level of optimisation.
set(checker_flags $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O1>)
set(unoptimized $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
actfn_test_objects(actfn_test_support reference/*.cpp support/*.cpp)
target_compile_options(actfn_test_support PRIVATE ${checker_flags})
target_link_libraries(actfn_test_support PUBLIC Catch2::Catch2)
if(NOT Catch2_VERSION MATCHES "^2")
  target_compile_definitions(actfn_test_support PUBLIC ACTFN_TEST_CATCH2_V3)
endif()
actfn_unity_build(actfn_test_support)
set_source_files_properties(support/main.cpp PROPERTIES COMPILE_OPTIONS ${unoptimized})
# The sweep omits the files that use Catch2, and GCC warns of an inlined operator delete.
set_source_files_properties(support/check.cpp support/repeated_input.cpp support/allocations.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
actfn_test_operators(actfn_test_environment operators/environment/*.cpp)
actfn_test_operators(actfn_operators operators/${ACTFN_TEST_FILES}.cpp)
set_target_properties(actfn_operators PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(operators/before_main.cpp operators/float_forward.cpp operators/float_softmax_backward.cpp
  operators/fused_softmax.cpp operators/threads.cpp PROPERTIES UNITY_GROUP float)

# CTest lists each test case. An emulator is slow to start, so there a program is one test.
function(actfn_test_program name pattern)
  file(GLOB sources CONFIGURE_DEPENDS ${pattern})
  add_executable(actfn_${name}_tests ${sources})
  target_link_libraries(actfn_${name}_tests PRIVATE actfn_test_support actfn_test_environment ${ARGN})
  target_compile_options(actfn_${name}_tests PRIVATE ${checker_flags})
  actfn_unity_build(actfn_${name}_tests)
  if(CMAKE_CROSSCOMPILING_EMULATOR)
    add_test(NAME ${name} COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:actfn_${name}_tests> ${filter})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${ACTFN_TEST_ENVIRONMENT}" TIMEOUT 7200)
  else()
    set_property(TARGET actfn_${name}_tests PROPERTY CROSSCOMPILING_EMULATOR env ${ACTFN_TEST_ENVIRONMENT})
    catch_discover_tests(actfn_${name}_tests TEST_PREFIX "${name}: " PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
  endif()
endfunction()

block()
  set(filter ${ACTFN_TEST_FILTER})
  actfn_test_program(contract contract/${ACTFN_TEST_FILES}.cpp actfn_operators)
endblock()
if(NOT ACTFN_TEST_FILES STREQUAL "*")
  return()
endif()
actfn_test_operators(actfn_primitive_tester unit/primitives/*.cpp)
actfn_test_program(unit unit/*.cpp actfn::actfn actfn_primitive_tester)
if(ACTFN_TEST_CONTRACT_ONLY)
  return()
endif()

# Code that links to no allocator, lock or system call cannot use one on any input.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Two files allocate the arrays of their cases, so they count the allocations of each call instead.
  add_test(NAME imports COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_NM} -u "$<FILTER:$<TARGET_OBJECTS:actfn_operators>,EXCLUDE,/(attention|losses)[.]cpp>")
  set_tests_properties(imports PROPERTIES PASS_REGULAR_EXPRESSION "add_to_registry"
    FAIL_REGULAR_EXPRESSION " U ([mc]alloc|aligned_alloc|_Zn[wa]|pthread_|__cxa_guard|__errno|syscall|getenv)")
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Eigen3 REQUIRED NO_MODULE)
actfn_test_program(api api/*.cpp actfn::actfn OpenMP::OpenMP_CXX Eigen3::Eigen)
set_source_files_properties(api/environment.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# These test only the layers above the kernels, so one back end is enough.
set(portable_only ACTFN_MAX_ISA=ACTFN_ISA_PORTABLE)
actfn_test_program(portable_api api/portable/*.cpp actfn::actfn)
target_compile_definitions(actfn_portable_api_tests PRIVATE ${portable_only})

add_subdirectory(integration)
add_subdirectory(exhaustive)
if(ACTFN_BUILD_FUZZER)
  add_subdirectory(fuzz)
endif()

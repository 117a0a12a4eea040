# How the tests, examples and benchmarks are compiled. None of this reaches a consumer.

# The cross compilers are the newest that conda-forge or Debian has.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16 AND NOT CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "actfn needs GCC 16, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. Set CXX.")
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug, or None for CMAKE_CXX_FLAGS alone" FORCE)
endif()
# The library promises full speed at plain -O2, so that is what gets tested and timed.
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_library(actfn_warnings INTERFACE)
if(MSVC)
  target_compile_options(actfn_warnings INTERFACE /W4 $<$<BOOL:${ACTFN_WARNINGS_AS_ERRORS}>:/WX>)
else()
  target_compile_options(actfn_warnings INTERFACE
    -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wdouble-promotion -Wold-style-cast
    $<$<BOOL:${ACTFN_WARNINGS_AS_ERRORS}>:-Werror>)
endif()

# A downstream project. It gets actfn by the given METHOD, from ORIGIN, and fails if anything but the library comes too.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)
enable_testing()

set(settings "\${CMAKE_BUILD_TYPE} \${CMAKE_CXX_FLAGS} \${CMAKE_CXX_FLAGS_RELEASE} \${CMAKE_CXX_STANDARD}")
string(CONFIGURE "${settings}" settings_before)

if(METHOD STREQUAL "fetch_content")
  include(FetchContent)
  FetchContent_Declare(actfn GIT_REPOSITORY ${ORIGIN} GIT_TAG main)
  FetchContent_MakeAvailable(actfn)
elseif(METHOD STREQUAL "add_subdirectory")
  add_subdirectory(${ORIGIN} actfn)
else()
  find_package(actfn 999 QUIET PATHS ${ORIGIN} NO_DEFAULT_PATH)
  if(actfn_FOUND)
    message(FATAL_ERROR "The version file accepts any version")
  endif()
  find_package(actfn ${actfn_CONSIDERED_VERSIONS} EXACT REQUIRED PATHS ${ORIGIN} NO_DEFAULT_PATH)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE actfn::actfn)

function(expect description actual expected)
  if(NOT "${actual}" STREQUAL "${expected}")
    message(SEND_ERROR "${description}: got '${actual}', expected '${expected}'")
  endif()
endfunction()

function(expect_property scope name property expected)
  get_property(actual ${scope} ${name} PROPERTY ${property})
  expect("${property} of ${name}" "${actual}" "${expected}")
endfunction()

string(CONFIGURE "${settings}" settings_after)
expect("The consumer's settings" "${settings_after}" "${settings_before}")

expect_property(TARGET actfn::actfn INTERFACE_COMPILE_FEATURES cxx_std_20)
foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS LINK_LIBRARIES LINK_OPTIONS SOURCES)
  expect_property(TARGET actfn::actfn INTERFACE_${property} "")
endforeach()

if(NOT METHOD STREQUAL "find_package")
  expect_property(DIRECTORY ${actfn_SOURCE_DIR} BUILDSYSTEM_TARGETS actfn)
  expect_property(DIRECTORY ${actfn_SOURCE_DIR} SUBDIRECTORIES "")
  expect_property(DIRECTORY ${actfn_SOURCE_DIR} TESTS "")
endif()

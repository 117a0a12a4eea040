function(actfn_add_example name)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE actfn::actfn actfn_warnings ${ARGN})
endfunction()

add_library(example_network STATIC network.cpp)
target_link_libraries(example_network PUBLIC actfn::actfn PRIVATE actfn_warnings)

actfn_add_example(quick_start)
actfn_add_example(function_table)
actfn_add_example(audio_lstm)
actfn_add_example(two_spirals example_network)

find_package(ZLIB QUIET)
if(ZLIB_FOUND)
  actfn_add_example(fashion_mnist example_network ZLIB::ZLIB)
else()
  message(STATUS "actfn: skipping the fashion_mnist example, which needs zlib (Debian: zlib1g-dev)")
endif()

# MPI's old C++ bindings are not used here, and do not pass our warnings.
set(MPI_CXX_SKIP_MPICXX ON)
if(NOT CMAKE_CROSSCOMPILING)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(MPI_CXX_FOUND)
  actfn_add_example(sharded_softmax MPI::MPI_CXX)
else()
  message(STATUS "actfn: skipping the sharded_softmax example, which needs MPI (Debian: libopenmpi-dev)")
endif()

if(ACTFN_BUILD_TESTS)
  add_subdirectory(tests)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)
install_packages(clang-22 libclang-rt-22-dev libomp-22-dev)
set(CMAKE_CXX_COMPILER clang++-22)

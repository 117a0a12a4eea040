include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)
install_packages(clang-22 libc++-22-dev libc++abi-22-dev)
set(CMAKE_CXX_COMPILER clang++-22 -stdlib=libc++)

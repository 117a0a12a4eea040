include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)
install_packages(clang-22 g++-aarch64-linux-gnu)
set(CMAKE_CXX_COMPILER clang++-22 --target=aarch64-linux-gnu)
run_on_qemu(qemu-aarch64 -cpu neoverse-n1)

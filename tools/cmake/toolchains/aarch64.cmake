include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)
install_cross_compiler(aarch64)
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi)
run_on_qemu(qemu-aarch64 -cpu neoverse-n1)

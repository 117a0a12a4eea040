include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)
install_packages(g++-s390x-linux-gnu)
set(CMAKE_CXX_COMPILER s390x-linux-gnu-g++)
run_on_qemu(qemu-s390x)

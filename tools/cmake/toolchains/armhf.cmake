include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)
install_packages(g++-arm-linux-gnueabihf)
set(CMAKE_CXX_COMPILER arm-linux-gnueabihf-g++ -Wno-psabi)
run_on_qemu(qemu-arm)

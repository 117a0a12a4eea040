include(${CMAKE_CURRENT_LIST_DIR}/clang.cmake)
run_on_qemu(qemu-x86_64 -cpu ${ACTFN_QEMU_CPU})

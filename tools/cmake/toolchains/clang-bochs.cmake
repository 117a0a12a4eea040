include(${CMAKE_CURRENT_LIST_DIR}/clang.cmake)
run_on_linux_emulator(${tools}/emulate/avx512)

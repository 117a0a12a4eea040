# Clang, with the headers, libraries and linker of MinGW's GCC.
include(${CMAKE_CURRENT_LIST_DIR}/mingw.cmake)
install_packages(clang-22)
install_cross_compiler(mingw-clang)

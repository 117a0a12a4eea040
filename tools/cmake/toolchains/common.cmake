# Helpers for the toolchain files, each of which installs its own compiler and emulator.
cmake_path(SET tools NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../..")

function(install_packages)
  execute_process(COMMAND ${tools}/install/debian ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Sets CMAKE_CXX_COMPILER to the command that tools/install/cross prints for `target`.
macro(install_cross_compiler target)
  execute_process(COMMAND ${tools}/install/cross ${target} OUTPUT_VARIABLE command COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(CMAKE_CXX_COMPILER UNIX_COMMAND "${command}")
endmacro()

# Links statically, and runs the tests with the given command.
macro(run_on_linux_emulator)
  set(CMAKE_SYSTEM_NAME Linux)
  # conda-forge's libstdc++ has only weak references to these, which a static link would leave null.
  set(CMAKE_EXE_LINKER_FLAGS_INIT
    "-static -Wl,-u,__pthread_key_create,-u,pthread_create,-u,pthread_join,-u,pthread_detach,-u,pthread_once")
  set(CMAKE_CROSSCOMPILING_EMULATOR ${ARGN})
endmacro()

macro(run_on_qemu)
  install_packages(qemu-user)
  run_on_linux_emulator(${ARGN})
endmacro()

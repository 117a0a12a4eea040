include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)
install_packages(clang-22 lld-22 wasi-libc libc++-22-dev-wasm32 libc++abi-22-dev-wasm32 libclang-rt-22-dev-wasm32)
set(CMAKE_SYSTEM_NAME WASI)
# Debian has no libraries under the newer name of the target, wasip1.
set(CMAKE_CXX_COMPILER clang++-22 --target=wasm32-wasi -Wno-deprecated -msimd128 -fno-exceptions
  -isystem ${tools}/../tests/integration/platform/wasi)
# Node can crash if it collects garbage during a fast call into WASI.
set(CMAKE_CROSSCOMPILING_EMULATOR node --no-warnings --no-turbo-fast-api-calls ${tools}/emulate/wasi.mjs)

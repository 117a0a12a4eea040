include(${CMAKE_CURRENT_LIST_DIR}/clang.cmake)
execute_process(COMMAND ${tools}/install/conda catch2 "catch2>=3" OUTPUT_VARIABLE Catch2_ROOT
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

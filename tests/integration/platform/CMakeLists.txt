# A script exits with 77 where it cannot run.
foreach(name headers mixed-flags fast-math-flags plugins cuda cuda-device macos module code-size vendored)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
add_test(NAME hot-loops COMMAND ${PROJECT_SOURCE_DIR}/tools/hot-loops/run)

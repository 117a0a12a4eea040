if(NOT UNIX OR CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(method add_subdirectory find_package copy fetch_content pkg_config)
  add_test(NAME packaging.${method} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consume ${method})
  set_tests_properties(packaging.${method} PROPERTIES LABELS packaging ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
endforeach()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/*.md ${PROJECT_SOURCE_DIR}/docs/*.md)

add_custom_command(OUTPUT snippets.cpp
  COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" -DOUTPUT=snippets.cpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/extract_snippets.cmake
  DEPENDS ${pages} extract_snippets.cmake
  COMMENT "Extracting the manual's C++ snippets"
  VERBATIM)

add_executable(doc_snippets ${CMAKE_CURRENT_BINARY_DIR}/snippets.cpp)
target_link_libraries(doc_snippets PRIVATE actfn::actfn actfn_warnings OpenMP::OpenMP_CXX Eigen3::Eigen)
target_compile_definitions(doc_snippets PRIVATE ${portable_only})
# A snippet may name a result only to show its type.
target_compile_options(doc_snippets PRIVATE ${checker_flags} $<$<NOT:$<BOOL:${MSVC}>>:-Wno-unused-variable>)

add_test(NAME docs.snippets COMMAND doc_snippets)
add_test(NAME docs.links COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" -P ${CMAKE_CURRENT_SOURCE_DIR}/check_links.cmake)
set_tests_properties(docs.snippets docs.links PROPERTIES LABELS docs)

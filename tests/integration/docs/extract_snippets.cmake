# Turns the ```cpp blocks of the Markdown files in PAGES into one program, OUTPUT.
#
# A block with a line that starts a declaration (struct, template, namespace ...) goes at global scope, where the later
# blocks can use it. Any other block is the body of a function, and is run with its asserts on. One translation unit
# compiles each kernel once, and #line makes an error point into the page.
cmake_minimum_required(VERSION 4.4)

set(opening "```cpp\n")
string(LENGTH "${opening}" opening_length)
set(include_line "#include <[^>]+>")
set(includes "")
set(count 0)

foreach(page IN LISTS PAGES)
  file(READ ${page} text)
  set(position 0)
  while(TRUE)
    string(SUBSTRING "${text}" ${position} -1 rest)
    string(FIND "${rest}" "${opening}" offset)
    if(offset EQUAL -1)
      break()
    endif()
    math(EXPR position "${position} + ${offset} + ${opening_length}")
    string(SUBSTRING "${text}" ${position} -1 rest)
    string(FIND "${rest}" "```" length)
    string(SUBSTRING "${rest}" 0 ${length} snippet)

    string(SUBSTRING "${text}" 0 ${position} before)
    string(REGEX REPLACE "[^\n]" "" newlines "${before}")
    string(LENGTH "+${newlines}" line)

    string(REGEX MATCHALL "${include_line}" its_includes "${snippet}")
    list(APPEND includes ${its_includes})
    string(REGEX REPLACE "${include_line}|#pragma once" "" snippet "${snippet}")

    set(snippet "#line ${line} \"${page}\"\n${snippet}")
    if(snippet MATCHES "\n(struct|class|template|namespace|inline|void) ")
      string(APPEND definitions "${snippet}")
    else()
      math(EXPR count "${count} + 1")
      string(APPEND definitions "static void snippet_${count}() {\n${snippet}}\n")
      string(APPEND calls "  snippet_${count}();\n")
    endif()
  endwhile()
endforeach()

if(count EQUAL 0)
  message(FATAL_ERROR "Found no C++ snippet in ${PAGES}")
endif()

foreach(header IN ITEMS actfn/actfn.hpp algorithm cassert cmath cstdint span string_view utility vector)
  list(APPEND includes "#include <${header}>")
endforeach()
list(REMOVE_DUPLICATES includes)
list(JOIN includes "\n" includes)
file(WRITE ${OUTPUT} "#undef NDEBUG\n${includes}\n${definitions}int main() {\n${calls}}\n")

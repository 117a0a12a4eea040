# Fails if a Markdown file in PAGES links to a file of the project that does not exist.
cmake_minimum_required(VERSION 4.4)

foreach(page IN LISTS PAGES)
  file(READ ${page} text)
  cmake_path(GET page PARENT_PATH directory)
  # Code such as a lambda's [](auto x) looks like a link, and a square bracket would confuse CMake's lists.
  string(REGEX REPLACE "```[^`]*```|`[^`]*`" "" text "${text}")
  string(REPLACE "](" "<link>" text "${text}")
  string(REGEX MATCHALL "<link>[^)#:]+[)#]" links "${text}")
  list(TRANSFORM links REPLACE "<link>(.*)." "\\1")
  foreach(link IN LISTS links)
    if(NOT EXISTS ${directory}/${link})
      message(SEND_ERROR "${page} links to ${link}, which does not exist")
    endif()
  endforeach()
endforeach()

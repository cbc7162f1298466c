# Turns the page's files into C strings, so that the program needs no file beside it.

# Sets `variable` to the files' bytes, one after another, as the inside of a C initialiser.
function(read_as_bytes variable)
  set(bytes "")
  foreach(name IN LISTS ARGN)
    set(path "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${name}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
    file(READ "${path}" hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," hex "${hex}")
    string(APPEND bytes "${hex}\n")
  endforeach()
  set(${variable} "${bytes}" PARENT_SCOPE)
endfunction()

read_as_bytes(html_frame page.html)
read_as_bytes(html_style page.css story.css game.css)
read_as_bytes(html_script dom.js source.js words.js story.js graph.js player.js game.js heat.js page.js)
read_as_bytes(profile_frame profile.html)
read_as_bytes(profile_style page.css profile.css)
read_as_bytes(profile_script dom.js source.js warp.js profile.js)
configure_file("${CMAKE_CURRENT_LIST_DIR}/assets.c.in" html_assets.c @ONLY)
target_sources(workbook_report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/html_assets.c")

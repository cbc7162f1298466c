# The instructor's programs. Without their libraries nothing is defined, and the rest builds as usual.

set(grade_libraries "")
set(grade_includes "")
foreach(name archive jansson yaml nettle)
  set(header ${name}.h)
  if(name STREQUAL "nettle")
    set(header nettle/sha2.h)
  endif()
  find_path(GRADE_${name}_INCLUDE ${header})
  find_library(GRADE_${name}_LIBRARY ${name})
  if(EXISTS "${GRADE_${name}_INCLUDE}/${header}" AND EXISTS "${GRADE_${name}_LIBRARY}")
    list(APPEND grade_includes "${GRADE_${name}_INCLUDE}")
    list(APPEND grade_libraries "${GRADE_${name}_LIBRARY}")
    continue()
  endif()
  # Look afresh next time: it may be installed by then, or have moved.
  unset(GRADE_${name}_INCLUDE CACHE)
  unset(GRADE_${name}_LIBRARY CACHE)
  message(STATUS "No lib${name}, so no lab-grade; only instructors need it")
  return()
endforeach()

file(GLOB confine_sources CONFIGURE_DEPENDS confine/*.c)
add_executable(lab-confine ${confine_sources})
target_link_libraries(lab-confine PRIVATE workbook_base)

file(GLOB grade_sources CONFIGURE_DEPENDS
     *.c support/*.c course/*.c intake/*.c run/*.c gradebook/*.c report/*.c publish/*.c)
add_executable(lab-grade ${grade_sources} ../cli/teaching_flags.c)
target_include_directories(lab-grade SYSTEM PRIVATE ${grade_includes})
target_link_libraries(lab-grade PRIVATE workbook_release ${grade_libraries})
add_dependencies(lab-grade lab lab-confine)

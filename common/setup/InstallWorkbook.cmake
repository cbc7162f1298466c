# Runs at install time, with the variables that Install.cmake sets.

get_filename_component(workbook_share "${CMAKE_INSTALL_PREFIX}/share/cuda-atomics-workbook" ABSOLUTE)
set(workbook_files "$ENV{DESTDIR}${workbook_share}")
message(STATUS "Installing: ${workbook_files}")
if(EXISTS "${workbook_files}/.lab" OR EXISTS "${workbook_files}/.git")
  message(FATAL_ERROR "Somebody has worked in ${workbook_files}. Move it away, and install again.")
endif()
file(REMOVE_RECURSE "${workbook_files}")
execute_process(COMMAND "${CMAKE_COMMAND}" -E env "LAB_ROOT=${workbook_source}"
                        sh -c "umask 022 && exec \"$@\"" sh
                        "${workbook_program}" init "${workbook_files}" ${workbook_flags}
                OUTPUT_QUIET RESULT_VARIABLE workbook_status)
if(NOT workbook_status EQUAL 0)
  message(FATAL_ERROR "Cannot install the workbook's files")
endif()

file(GLOB_RECURSE workbook_installed RELATIVE "${workbook_files}" "${workbook_files}/*")
list(TRANSFORM workbook_installed PREPEND "${workbook_share}/")
list(APPEND CMAKE_INSTALL_MANIFEST_FILES ${workbook_installed})

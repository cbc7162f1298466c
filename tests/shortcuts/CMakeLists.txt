add_executable(shortcuts-agree agree.c kernels.c)
target_link_libraries(shortcuts-agree PRIVATE workbook_all)
add_dependencies(unit-tests shortcuts-agree)
set(program_count 1500)
if(WORKBOOK_SANITIZE) # Several times as slow.
  set(program_count 500)
endif()
add_workbook_test(unit/shortcuts shortcuts-agree ${program_count})

add_executable(shortcuts-agree agree.c kernels.c)
target_link_libraries(shortcuts-agree PRIVATE workbook_all)
add_dependencies(unit-tests shortcuts-agree)
add_workbook_test(unit/shortcuts shortcuts-agree 1500)

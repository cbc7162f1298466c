# Pages that no small kernel gives. The tests find it beside the program.
add_executable(sample-page sample_page.c)
target_link_libraries(sample-page PRIVATE workbook_all)
add_dependencies(unit-tests sample-page)

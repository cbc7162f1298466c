# The pure parts of lab-grade need none of its libraries, so they are tested everywhere.
set(grade "${PROJECT_SOURCE_DIR}/common/grade")
add_executable(unit-grade units.c "${grade}/intake/submission_name.c" "${grade}/support/escape.c"
                          "${grade}/support/points.c" "${grade}/support/timestamp.c")
target_link_libraries(unit-grade PRIVATE workbook_base)
add_dependencies(unit-tests unit-grade)
add_workbook_test(unit/grade unit-grade)

add_executable(grade-listener listener.c)
add_executable(grade-trespasser trespasser.c)
target_link_libraries(grade-trespasser PRIVATE workbook_base)

add_executable(estimates estimates.c scatter_plot.c)
target_link_libraries(estimates PRIVATE workbook_all)

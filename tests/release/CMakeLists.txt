add_library(cut-short SHARED cut_short.c)
set_target_properties(cut-short PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_dependencies(unit-tests cut-short)

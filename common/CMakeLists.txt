# One library a folder. Each may use only those named after it, so dependencies point one way.
function(add_layer name)
  file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${name}/*.c"
       "${CMAKE_CURRENT_SOURCE_DIR}/${name}/*/*.c")
  list(FILTER sources EXCLUDE REGEX "/(main|driver/[^/]*)\\.c$")
  add_library(workbook_${name} STATIC ${sources})
  target_include_directories(workbook_${name} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  # No name of ours may stand in for the C library's in the driver or in a profiler.
  set_target_properties(workbook_${name} PROPERTIES C_VISIBILITY_PRESET hidden)
  list(TRANSFORM ARGN PREPEND workbook_)
  target_link_libraries(workbook_${name} PUBLIC ${ARGN})
endfunction()

add_layer(base)
target_link_libraries(workbook_base PUBLIC m Threads::Threads ${CMAKE_DL_LIBS})
add_layer(finding base)
add_layer(ptx base)
add_layer(sim ptx finding)
add_layer(compile ptx finding)
add_layer(device sim)
add_layer(judge device compile)
add_subdirectory(cudart)
add_layer(program judge)
add_layer(check program)
add_layer(report judge)
include(report/html/embed.cmake)
add_layer(bench check)
add_subdirectory(bench)

# Each labs/NN-name/check.c defines one Lab; the table of them is generated.
file(GLOB checkers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/labs/[0-9][0-9]-*/check.c")
set(declarations "")
set(rows "")
foreach(checker IN LISTS checkers)
  get_filename_component(folder "${checker}" DIRECTORY)
  get_filename_component(folder "${folder}" NAME)
  string(MAKE_C_IDENTIFIER "lab_${folder}" symbol)
  set_source_files_properties("${checker}" PROPERTIES COMPILE_DEFINITIONS LAB_SYMBOL=${symbol})
  string(APPEND declarations "extern const Lab ${symbol};\n")
  string(APPEND rows "    {\"${folder}\", &${symbol}},\n")
endforeach()
configure_file(check/catalog.c.in catalog.c @ONLY)
# A large checker keeps its other parts in check_*.c.
file(GLOB checker_parts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/labs/[0-9][0-9]-*/check_*.c")
add_library(workbook_labs STATIC ${checkers} ${checker_parts} "${CMAKE_CURRENT_BINARY_DIR}/catalog.c")
target_link_libraries(workbook_labs PUBLIC workbook_check)

add_layer(site base)
add_layer(cli labs report bench site)
target_compile_definitions(workbook_cli PRIVATE WORKBOOK_ROOT="${PROJECT_SOURCE_DIR}"
                                                WORKBOOK_VERSION="${PROJECT_VERSION}")
add_executable(lab cli/main.c)
target_link_libraries(lab PRIVATE workbook_cli)
add_dependencies(lab cudart_standin)
add_subdirectory(grade)

include(editor/flags.cmake)

# Every layer at once, for the unit tests. Keep this last.
add_library(workbook_all INTERFACE)
get_directory_property(layers BUILDSYSTEM_TARGETS)
list(FILTER layers INCLUDE REGEX "^workbook_")
list(REMOVE_ITEM layers workbook_all)
target_link_libraries(workbook_all INTERFACE ${layers})

include(CheckCCompilerFlag)
check_c_compiler_flag(-fmacro-prefix-map=a=b WORKBOOK_HAS_PREFIX_MAP)
if(WORKBOOK_HAS_PREFIX_MAP)
  # A failed assertion then names its file without the folder that it was built in.
  add_compile_options("-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
endif()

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
# Its loops over lanes are to become vector instructions.
file(GLOB lane_sources CONFIGURE_DEPENDS sim/lanes/*.c)
set_source_files_properties(${lane_sources} PROPERTIES
                            COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3>;-fno-math-errno;-fno-trapping-math")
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
add_layer(profile bench report)

include(check/labs.cmake)
add_checkers(workbook_labs "${WORKBOOK_HOMEWORK}")

add_layer(release compile)
add_layer(site release)
add_layer(cli profile site)
target_compile_definitions(workbook_cli PRIVATE WORKBOOK_VERSION="${PROJECT_VERSION}")
add_executable(lab cli/main.c)
target_link_libraries(lab PRIVATE workbook_cli workbook_labs)
add_dependencies(lab cudart_standin)
add_subdirectory(grade)

include(editor/flags.cmake)

# Every layer at once, for the unit tests. Keep this last.
add_library(workbook_all INTERFACE)
get_directory_property(layers BUILDSYSTEM_TARGETS)
list(FILTER layers INCLUDE REGEX "^workbook_")
list(REMOVE_ITEM layers workbook_all)
target_link_libraries(workbook_all INTERFACE ${layers})

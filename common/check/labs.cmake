# Builds the labs' checkers. Each labs/NN-name/check.c defines one Lab, and the table of them is
# generated.

set(WORKBOOK_HOMEWORK "" CACHE PATH "A folder whose labs/ has more checkers; ./lab sets it")

# A checker outside the workbook includes "../spread.h" as one inside does. The compiler finds that
# from this empty folder.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lab_headers/lab")
file(GLOB lab_headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/labs/*.h")
foreach(header IN LISTS lab_headers)
  configure_file("${header}" "${PROJECT_BINARY_DIR}/lab_headers" COPYONLY)
endforeach()

# Makes the library `target` of the workbook's checkers and those of `homework`, which may be "".
function(add_checkers target homework)
  set(sources "")
  set(names "")
  set(declarations "")
  set(rows "")
  set(is_homework false)
  foreach(top IN ITEMS "${PROJECT_SOURCE_DIR}" ${homework})
    file(GLOB checkers CONFIGURE_DEPENDS "${top}/labs/[0-9][0-9]-*/check.c")
    file(GLOB hidden_checkers CONFIGURE_DEPENDS "${top}/labs/[0-9][0-9]-*/hidden/check.c")
    # A large checker keeps its other parts in check_*.c.
    file(GLOB parts CONFIGURE_DEPENDS "${top}/labs/[0-9][0-9]-*/check_*.c")
    foreach(checker IN LISTS checkers)
      get_filename_component(folder "${checker}" DIRECTORY)
      get_filename_component(name "${folder}" NAME)
      if(name IN_LIST names)
        message(FATAL_ERROR "Both the workbook and ${top} have labs/${name}. "
                            "Rename one, or unset LAB_HOMEWORK.")
      endif()
      list(APPEND names "${name}")
      string(MAKE_C_IDENTIFIER "lab_${name}" symbol)
      set(hidden NULL)
      if("${folder}/hidden/check.c" IN_LIST hidden_checkers)
        set(checker "${folder}/hidden/check.c")
        set(hidden hidden_${symbol})
        string(APPEND declarations "void ${hidden}(Check *check);\n")
      endif()
      set_source_files_properties("${checker}" PROPERTIES COMPILE_DEFINITIONS
                                  "LAB_SYMBOL=${symbol};HIDDEN_SYMBOL=hidden_${symbol};LAB_BENCHMARK=bench_${symbol}")
      list(APPEND sources "${checker}")
      # It is linked only if the checker names it.
      file(GLOB benchmark CONFIGURE_DEPENDS "${folder}/bench/bench.c")
      if(benchmark)
        set_source_files_properties("${benchmark}" PROPERTIES COMPILE_DEFINITIONS
                                    "bench_run=bench_${symbol};BENCH_IS_SIMULATED")
        list(APPEND sources "${benchmark}")
      endif()
      string(APPEND declarations "extern const Lab ${symbol};\n")
      string(APPEND rows "    {\"${name}\", &${symbol}, ${hidden}, .is_homework = ${is_homework}},\n")
    endforeach()
    list(APPEND sources ${parts})
    set(is_homework true)
  endforeach()
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/catalog.c.in" ${target}.c @ONLY)
  add_library(${target} STATIC ${sources} "${CMAKE_CURRENT_BINARY_DIR}/${target}.c")
  target_include_directories(${target} PRIVATE "${PROJECT_BINARY_DIR}/lab_headers/lab")
  # Older compilers only warn of floats that are passed as doubles, which would spoil the marks.
  target_compile_options(${target} PRIVATE -Werror=incompatible-pointer-types
                                           -Werror=implicit-function-declaration)
  target_link_libraries(${target} PUBLIC workbook_profile)
endfunction()

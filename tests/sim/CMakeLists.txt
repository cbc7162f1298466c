add_library(sim-harness STATIC harness.c)
target_link_libraries(sim-harness PUBLIC workbook_all)

foreach(name cases litmus loops variables)
  add_executable(sim-${name} ${name}.c)
  target_link_libraries(sim-${name} PRIVATE sim-harness)
  add_dependencies(unit-tests sim-${name})
  add_workbook_test(unit/${name} sim-${name})
endforeach()

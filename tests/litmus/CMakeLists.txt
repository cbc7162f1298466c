add_library(litmus STATIC axioms.c emit.c generate.c gpu.c interleave.c litmus.c shapes.c simulate.c)
target_link_libraries(litmus PUBLIC sim-harness)

foreach(name agree bench card table)
  add_executable(litmus-${name} ${name}.c)
  target_link_libraries(litmus-${name} PRIVATE litmus)
endforeach()

add_dependencies(unit-tests litmus-agree litmus-table)
set(litmus_tests 300)
if(WORKBOOK_SANITIZE) # Several times as slow.
  set(litmus_tests 100)
endif()
add_workbook_test(unit/litmus-agree litmus-agree ${litmus_tests})
# Only the order of two fence.sc keeps these accesses apart; in the last, nothing proves that order.
foreach(seed 1476 5879 7067 8448)
  add_workbook_test(unit/litmus-fences-${seed} litmus-agree 1 ${seed})
endforeach()
add_workbook_test(unit/litmus-table litmus-table)
add_workbook_test(litmus/card litmus-card 30 16)

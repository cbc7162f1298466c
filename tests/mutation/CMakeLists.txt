add_library(mutator STATIC key_list.c mutator.c scale.c tokens.c)
target_link_libraries(mutator PUBLIC workbook_all)

add_executable(mutator-test mutator_test.c)
target_link_libraries(mutator-test PRIVATE mutator)
add_dependencies(unit-tests mutator-test)
add_workbook_test(unit/mutator mutator-test)

# With no arguments each makes its full run, which is too long for every change.
add_executable(mutants mutants.c)
target_link_libraries(mutants PRIVATE mutator)
add_workbook_test(mutation/mutants mutants --every 29)
# Only one edge case of its checker kills each of these.
add_workbook_test(mutation/edges mutants "05 shift-bound if (i <= n) atomicAdd"
                  "stride <= words" "(int)(row * LANES) <= left" "k <= LOADS_IN_FLIGHT")

add_executable(seeds seeds.c)
target_link_libraries(seeds PRIVATE sim-harness)
add_workbook_test(mutation/seeds seeds --every 15 --from 2 --to 3)

# Lab 05's programs link with it.
add_dependencies(mutants cudart_standin)
add_dependencies(seeds cudart_standin)

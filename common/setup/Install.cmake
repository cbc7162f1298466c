# `cmake --install` and `cpack` give a `lab` that needs only nvcc, and no checkout. It finds the rest
# beside its own folder. The stand-in for the CUDA runtime installs itself, in lib/workbook.

option(WORKBOOK_INSTALL_SOLUTIONS "Install the solutions too, for `lab init --solutions`" OFF)

install(TARGETS lab RUNTIME DESTINATION bin)
install(FILES LICENSE docs/run.md DESTINATION share/doc/cuda-atomics-workbook)

# What `lab init` copies is itself made by `lab init`, so one list says what a workbook holds.
install(CODE "set(workbook_source [[${PROJECT_SOURCE_DIR}]])
              set(workbook_program [[$<TARGET_FILE:lab>]])
              set(workbook_flags $<$<BOOL:${WORKBOOK_INSTALL_SOLUTIONS}>:--solutions>)")
install(SCRIPT common/setup/InstallWorkbook.cmake)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME
    "cuda-atomics-workbook-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
include(CPack)

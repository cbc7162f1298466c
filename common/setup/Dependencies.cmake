# Finds nvcc, and lets CMake find the instructor's libraries where ./lab installs them.

set(workbook_tools "${PROJECT_SOURCE_DIR}/.tools")

# The nvcc that `lab` falls back on when it is run without the launcher.
if(IS_ABSOLUTE "${WORKBOOK_NVCC}" AND NOT EXISTS "${WORKBOOK_NVCC}")
  unset(WORKBOOK_NVCC CACHE)
endif()
find_program(WORKBOOK_NVCC NAMES ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX} nvcc
             HINTS ${CUDAToolkit_ROOT}
             PATHS ENV CUDA_HOME /usr/local/cuda "${workbook_tools}/cuda"
             PATH_SUFFIXES bin NO_CMAKE_SYSTEM_PATH
             DOC "The nvcc that lab uses when LAB_NVCC, CUDACXX and PATH give none")
if(WORKBOOK_NVCC)
  set(WORKBOOK_NVCC_COMMAND "${WORKBOOK_NVCC}")
  message(STATUS "nvcc: ${WORKBOOK_NVCC}")
else()
  set(WORKBOOK_NVCC_COMMAND nvcc)
  message(WARNING "Found no nvcc. The workbook builds without it but checks nothing; "
                  "./lab installs one.")
endif()

if(NOT EXISTS "${workbook_tools}/libraries.unfinished")
  list(APPEND CMAKE_PREFIX_PATH "${workbook_tools}/libraries")
endif()

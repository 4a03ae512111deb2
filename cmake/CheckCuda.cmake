# Builds a CUDA project for the checker, with no change to its own files:
#   cmake -B checked -DCMAKE_PROJECT_INCLUDE=PREFIX/lib/cmake/coop/CheckCuda.cmake
# coopcc goes in front of every command that compiles or links.
if(NOT CMAKE_GENERATOR MATCHES "Makefiles|Ninja")
    message(FATAL_ERROR "coop's CheckCuda.cmake needs a Makefile or Ninja generator")
endif()
get_filename_component(coop__driver "${CMAKE_CURRENT_LIST_DIR}/../../../bin/coopcc" ABSOLUTE)
if(NOT EXISTS "${coop__driver}")
    message(FATAL_ERROR "${coop__driver} is missing; use the CheckCuda.cmake in lib/cmake/coop of a built or installed coop")
endif()
set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE "\"${coop__driver}\" --check-cuda")
set_property(GLOBAL PROPERTY RULE_LAUNCH_LINK "\"${coop__driver}\" --check-cuda")

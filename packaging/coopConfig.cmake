# What find_package(coop) loads: coop::coop, coop::shared, coop::check, coop::coopcc, coop::mpi if built, and coop_add_kernels.
if(CMAKE_VERSION VERSION_LESS 3.20)
    set(coop_FOUND FALSE)
    set(coop_NOT_FOUND_MESSAGE "coop needs CMake 3.20 or later")
    return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)
include("${CMAKE_CURRENT_LIST_DIR}/coopTargets.cmake")
get_target_property(coop__coopcc coop::coopcc LOCATION)
set_property(GLOBAL PROPERTY COOP__COOPCC "${coop__coopcc}")
include("${CMAKE_CURRENT_LIST_DIR}/CoopKernels.cmake")
cmake_policy(POP)

# The tests and the example of coop/mpi.h, with 1, 2 and 3 ranks on this machine, over shared memory.
if(NOT TARGET coop_mpi OR NOT MPIEXEC_EXECUTABLE)
    coop_skip_test(mpi "MPI was not found")
    return()
endif()
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR}/src)

set(rank_counts 1 2 3)
if(COOP_SANITIZE OR COOP_CHECK)
    set(rank_counts 3) # these builds are slow
endif()

function(add_mpi_tests name target source)
    add_executable(${target})
    target_link_libraries(${target} PRIVATE coop::mpi)
    coop_add_kernels(${target} ${source} GPU_COMPILER none) # the kernels are the library's
    foreach(ranks IN LISTS rank_counts)
        set(command ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:${target}>)
        coop_add_test(${name}.${ranks}.cpu ${command})
        set_tests_properties(${name}.${ranks}.cpu PROPERTIES ENVIRONMENT "COOP_BACKEND=cpu;${coop_mpi_test_environment}" TIMEOUT 120)
    endforeach()
    if(COOP_CHECK OR coop_gpu_compiler STREQUAL "none")
        coop_skip_test(${name}.2.cuda "this build has no GPU code")
    else()
        coop_add_test(${name}.2.cuda on_gpu ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:${target}>)
        set_tests_properties(${name}.2.cuda PROPERTIES ENVIRONMENT "${coop_mpi_test_environment}" TIMEOUT 120)
    endif()
endfunction()

add_mpi_tests(mpi.ranks mpi_ranks ranks.c)
add_mpi_tests(mpi.running_total mpi_running_total ${PROJECT_SOURCE_DIR}/examples/mpi/running_total.c)

coop__resolve_gpu_compiler(users_gpu_compiler auto)
set(environment SOURCE=${PROJECT_SOURCE_DIR} BUILD=${PROJECT_BINARY_DIR} CC=${CMAKE_C_COMPILER} CPACK=${CMAKE_CPACK_COMMAND}
    VERSION=${PROJECT_VERSION} GPU_COMPILER=${users_gpu_compiler})

foreach(name package fetch_content)
    if(COOP_SANITIZE OR NOT COOP_INSTALL)
        coop_skip_test(packaging.${name} "this build is not one to install")
    else()
        coop_add_slow_test(packaging.${name} sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh)
        set_tests_properties(packaging.${name} PROPERTIES ENVIRONMENT "${environment}")
    endif()
endforeach()

if(TARGET coop_mpi AND COOP_MPICC)
    coop_add_test(packaging.beside_mpi sh ${CMAKE_CURRENT_SOURCE_DIR}/beside_mpi.sh)
    set_tests_properties(packaging.beside_mpi PROPERTIES ENVIRONMENT "${environment}")
else()
    coop_skip_test(packaging.beside_mpi "MPI was not found")
endif()

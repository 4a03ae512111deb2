set(environment COOPCC=$<TARGET_FILE:coopcc> COOP_CC=${CMAKE_C_COMPILER} VERSION=${PROJECT_VERSION}
    MOCK_CUDA=$<TARGET_FILE_DIR:mock_cuda> SANITIZE=$<$<BOOL:${COOP_SANITIZE}>:-fsanitize=${COOP_SANITIZE}>)

function(add_script_test name script)
    coop_add_test(coopcc.${name} sh ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh ${ARGN})
    set_tests_properties(coopcc.${name} PROPERTIES ENVIRONMENT "${environment}")
endfunction()

add_script_test(arguments arguments)
add_script_test(signals signals)
foreach(compiler clang nvcc)
    string(TOUPPER COOP_${compiler} path)
    if(${path})
        add_script_test(${compiler} gpu_passes ${${path}})
    else()
        coop_skip_test(coopcc.${compiler} "there is no usable ${compiler} on the PATH")
    endif()
endforeach()

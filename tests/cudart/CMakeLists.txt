# Each script builds its own programs, as a user would. nvcc takes seconds for a file, so there are few.
foreach(name order calls builds libraries)
    if(NOT COOP_NVCC)
        coop_skip_test(cudart.${name} "there is no nvcc on the PATH")
    elseif(COOP_SANITIZE OR COOP_CHECK OR NOT coop_builds_checker)
        coop_skip_test(cudart.${name} "it runs in a plain build that has the checker")
    elseif(name STREQUAL libraries AND NOT COOP_SLOW_TESTS)
        coop_add_slow_test(cudart.${name})
    else()
        coop_add_test(cudart.${name} sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh)
        set_tests_properties(cudart.${name} PROPERTIES ENVIRONMENT
            "COOPCC=$<TARGET_FILE:coopcc>;CMAKE=${CMAKE_COMMAND};BUILD=${PROJECT_BINARY_DIR}")
    endif()
endforeach()

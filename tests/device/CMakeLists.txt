function(add_device_program name source)
    coop_add_program(test_${name} ${source})
    set_target_properties(test_${name} PROPERTIES OUTPUT_NAME ${name})
    if(name MATCHES "${coop_largest_tests}" AND CMAKE_C_COMPILER_ID STREQUAL GNU)
        target_compile_options(test_${name} PRIVATE -O0) # gcc takes longer to optimize these than they take to run
    endif()
    if(name MATCHES "${coop_largest_tests}" AND NOT coop_gpus)
        target_compile_options(test_${name} PRIVATE --ptxas=none)
    endif()
endfunction()

# Each file is one program, which runs on every back end.
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    add_device_program(${name} ${source})
    coop_add_backend_tests(${name} test_${name})
endforeach()

# Other random pipelines, under shuffled schedules.
foreach(seed 1 2 3)
    coop_add_test(pipeline.seed${seed}.cpu test_pipeline 100 ${seed}000)
    set_tests_properties(pipeline.seed${seed}.cpu PROPERTIES ENVIRONMENT "COOP_BACKEND=cpu;COOP_SEED=${seed}")
endforeach()

add_subdirectory(property)

# Groups that wrongly share a barrier collide only where some get ahead of others.
foreach(seed 1 2)
    coop_add_test(sync.cpu.seed${seed} test_sync)
    set_tests_properties(sync.cpu.seed${seed} PROPERTIES ENVIRONMENT "COOP_BACKEND=cpu;COOP_SEED=${seed}")
endforeach()

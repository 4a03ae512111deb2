if(COOP_NVCC)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/beside_cub.cu)
    set(nvcc ${COOP_NVCC} -I ${PROJECT_SOURCE_DIR}/include -Xcompiler=-Wall,-Wextra ${source})
    set(no_warnings -Werror=all-warnings -Xcompiler=-Werror)

    # Both are tests, so that only the builds that run them pay for nvcc.
    coop_add_test(example_beside_cub.build ${nvcc} ${no_warnings} -o beside_cub
        -gencode=arch=compute_75,code=compute_75 -gencode=arch=compute_90,code=compute_90)
    coop_add_slow_test(example_beside_cub.coop_first ${nvcc} ${no_warnings} --pre-include=coop/coop.h -c -o coop_first.o)
    coop_add_test(example_beside_cub.cuda on_gpu ${CMAKE_CURRENT_BINARY_DIR}/beside_cub)
    set_tests_properties(example_beside_cub.build PROPERTIES FIXTURES_SETUP beside_cub)
    set_tests_properties(example_beside_cub.cuda PROPERTIES FIXTURES_REQUIRED beside_cub)
else()
    coop_skip_test(example_beside_cub.cuda "there is no nvcc on the PATH")
endif()

if(TARGET CUDA::cudart_static AND NOT COOP_CHECK AND NOT coop_gpu_compiler STREQUAL "none")
    coop_add_program(example_graph graph.c)
    set_target_properties(example_graph PROPERTIES OUTPUT_NAME graph)
    target_link_libraries(example_graph PRIVATE CUDA::cudart_static)
    coop_add_test(example_graph.cuda on_gpu $<TARGET_FILE:example_graph>)
else()
    coop_skip_test(example_graph.cuda "it needs the CUDA toolkit and GPU code")
endif()

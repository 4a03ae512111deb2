# The whole-array algorithms.
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR}/src)

foreach(name reduce_scan select segmented same_bits calls sort top_k rows sample refusals queues)
    coop_add_program(arrays_${name} ${name}.c GPU_COMPILER none) # the kernels are the library's
    coop_add_backend_tests(arrays.${name} arrays_${name})
endforeach()

coop_add_program(arrays_sampling sampling.c)
coop_add_backend_tests(arrays.sampling arrays_sampling)

coop_add_test(arrays.same_bits.seeded arrays_same_bits)
set_tests_properties(arrays.same_bits.seeded PROPERTIES ENVIRONMENT "COOP_BACKEND=cpu;COOP_SEED=7")

# A seed mixes up the lanes' order, so that the sorts' quick ranking fails its check.
coop_add_test(arrays.sort.seeded arrays_sort)
set_tests_properties(arrays.sort.seeded PROPERTIES ENVIRONMENT "COOP_BACKEND=cpu;COOP_SEED=7")

if(coop_builds_checker AND NOT COOP_CHECK AND NOT COOP_SANITIZE)
    coop_add_program(arrays_checked checked.c CHECK)
    coop_add_test(arrays.checked arrays_checked)
    set_tests_properties(arrays.checked PROPERTIES ENVIRONMENT COOP_STRICT=1)
endif()

if(COOP_CHECK OR coop_gpu_compiler STREQUAL "none")
    coop_skip_test(arrays.huge.cuda "this build has no GPU code")
else()
    coop_add_program(arrays_huge huge.c)
    coop_add_test(arrays.huge.cuda on_gpu $<TARGET_FILE:arrays_huge>)
endif()

add_executable(arrays_no_memory no_memory.c)
target_link_libraries(arrays_no_memory PRIVATE coop::coop mock_cuda)
coop_add_test(arrays.no_memory arrays_no_memory)
set_tests_properties(arrays.no_memory PROPERTIES ENVIRONMENT "COOP_BACKEND=cuda;LD_LIBRARY_PATH=$<TARGET_FILE_DIR:mock_cuda>")

if(TARGET CUDA::cudart_static AND NOT COOP_CHECK AND NOT coop_gpu_compiler STREQUAL "none")
    add_executable(arrays_graph graph.c)
    target_link_libraries(arrays_graph PRIVATE coop::coop CUDA::cudart_static)
    coop_add_test(arrays.graph.cuda on_gpu $<TARGET_FILE:arrays_graph>)
else()
    coop_skip_test(arrays.graph.cuda "it needs the CUDA toolkit and GPU code")
endif()

# The whole-array algorithms.
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR}/src)

foreach(name reduce_scan select segmented same_bits calls)
    coop_add_program(arrays_${name} ${name}.c GPU_COMPILER none) # the kernels are the library's
    coop_add_backend_tests(arrays.${name} arrays_${name})
endforeach()

coop_add_test(arrays.same_bits.seeded arrays_same_bits)
set_tests_properties(arrays.same_bits.seeded PROPERTIES ENVIRONMENT "COOP_BACKEND=cpu;COOP_SEED=7")

if(NOT COOP_CHECK AND NOT COOP_SANITIZE)
    coop_add_program(arrays_checked checked.c CHECK)
    coop_add_test(arrays.checked arrays_checked)
endif()

if(COOP_CHECK OR coop_gpu_compiler STREQUAL "none")
    coop_skip_test(arrays.huge.cuda "this build has no GPU code")
else()
    coop_add_program(arrays_huge huge.c)
    coop_add_test(arrays.huge.cuda on_gpu $<TARGET_FILE:arrays_huge>)
endif()

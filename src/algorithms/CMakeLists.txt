target_sources(coop_objects PRIVATE arguments.c device.c order.c)

set(kernels sum_f32.c sum_f64.c sum_u32.c sum_u64.c least_u32.c least_u64.c select_32.c select_64.c)
list(TRANSFORM kernels PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/instances/)
# The level is the CPU's alone, where switching threads takes most of the time, and more would only slow the build.
coop_add_library_kernels(array_kernels ${CMAKE_CURRENT_SOURCE_DIR}/kernels.c ${kernels} OPTIONS -O1)
if(TARGET coop_array_kernels_checked AND NOT COOP_CHECK)
    target_compile_options(coop_array_kernels_checked PRIVATE -O0) # a third of the time to build
endif()

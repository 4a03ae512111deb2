# The checker against oclgrind's race detector, on one core. It needs no GPU.
if(COOP_SANITIZE)
    bench_note("check_speed is missing: the checker cannot be built with a sanitizer")
    return()
endif()
add_executable(bench_check_speed)
target_compile_definitions(bench_check_speed PRIVATE _GNU_SOURCE)
target_link_libraries(bench_check_speed PRIVATE bench_harness)
coop_add_kernels(bench_check_speed check_speed.c CHECK)
bench_put_in_kit(bench_check_speed ${kit}/coop checker_cpu)
add_dependencies(bench_coop_checker bench_check_speed bench_device)
foreach(file tree_sum.cl tree_sum.sim)
    configure_file(${file} ${kit} COPYONLY)
endforeach()

if(NOT COOP_NVCC)
    bench_note("check_cuda is missing: no nvcc was found")
    return()
endif()
add_custom_command(OUTPUT ${kit}/tree_sum_cuda
    COMMAND coopcc --check -O2 ${CMAKE_CURRENT_SOURCE_DIR}/tree_sum.cu -Xlinker -rpath=$ORIGIN -o ${kit}/tree_sum_cuda
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:coop_cudart> ${kit}/$<TARGET_SONAME_FILE_NAME:coop_cudart>
    DEPENDS tree_sum.cu coopcc coop coop_cudart VERBATIM)
add_custom_target(bench_check_cuda DEPENDS ${kit}/tree_sum_cuda)
add_dependencies(bench_coop_checker bench_check_cuda)

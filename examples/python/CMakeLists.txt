find_program(COOP_PYTHON python3)
mark_as_advanced(COOP_PYTHON)
foreach(name cupy torch)
    if(COOP_PYTHON)
        coop_add_test(example_${name}.cuda
            on_gpu ${COOP_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/with_${name}.py ${coop_single_header})
    else()
        coop_skip_test(example_${name}.cuda "there is no python3")
    endif()
endforeach()

# The kernels compile without Python or a GPU.
if(TARGET nvrtc_compile)
    coop_add_test(example_python.nvrtc nvrtc_compile ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cuh kernels.ptx
        -arch=compute_75 --pre-include=${coop_single_header})
else()
    coop_skip_test(example_python.nvrtc "there is no NVRTC")
endif()

# Kernels through every GPU compiler. None of this needs a GPU.
# The variables clang, nvcc, nvrtc and single_header each hold compile.sh's COMPILER, and are false where it is missing.
set(clang ${COOP_CLANG})
set(nvcc ${COOP_NVCC})
set(environment COOPCC=$<TARGET_FILE:coopcc> PTXAS=$<$<BOOL:${COOP_PTXAS}>:${COOP_PTXAS}>
    SINGLE_HEADER_ROOT=${PROJECT_BINARY_DIR}/share)
if(TARGET CUDA::nvrtc)
    add_executable(nvrtc_compile nvrtc_compile.c)
    target_compile_definitions(nvrtc_compile PRIVATE _GNU_SOURCE)
    target_link_libraries(nvrtc_compile PRIVATE CUDA::nvrtc)
    list(APPEND environment NVRTC_COMPILE=$<TARGET_FILE:nvrtc_compile>)
    set(nvrtc nvrtc)
    set(single_header single_header)
endif()

function(add_compile_test name compiler architectures source)
    coop_add_test(compile.${name}.${compiler}
        sh ${CMAKE_CURRENT_SOURCE_DIR}/compile.sh ${${compiler}} "${architectures}" ${source} ${ARGN})
    set_tests_properties(compile.${name}.${compiler} PROPERTIES ENVIRONMENT "${environment}")
endfunction()

if(single_header)
    add_compile_test(one_barrier single_header "75 90" ${CMAKE_CURRENT_SOURCE_DIR}/one_barrier.c one_barrier)
else()
    coop_skip_test(compile.single_header "there is no NVRTC")
endif()

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ../../device/*.c ../../device/property/*.c ../../../examples/*.c)
foreach(compiler clang nvcc nvrtc)
    if(NOT ${compiler})
        coop_skip_test(compile.${compiler} "its compiler is not on the PATH")
        continue()
    endif()
    add_compile_test(folding ${compiler} "75 90" ${CMAKE_CURRENT_SOURCE_DIR}/folding.c folded)
    add_compile_test(one_barrier ${compiler} 90 ${CMAKE_CURRENT_SOURCE_DIR}/one_barrier.c one_barrier)

    # Every instruction that an older GPU lacks or spells otherwise.
    add_compile_test(older_gpus ${compiler} "75 80" ${CMAKE_CURRENT_SOURCE_DIR}/older_gpus.c)

    # The build itself has taken every program through its own GPU compiler.
    if(${compiler} STREQUAL coop_gpu_compiler AND NOT COOP_CHECK)
        continue()
    endif()
    if(NOT COOP_SLOW_TESTS)
        coop_add_slow_test(compile.programs.${compiler})
        continue()
    endif()
    foreach(program IN LISTS programs)
        string(REGEX REPLACE "^tests/device/(property/)?|\\.c$" "" name ${program})
        if(compiler STREQUAL nvrtc AND program MATCHES "^tests/") # past the syntax, NVRTC is nvcc again
            add_compile_test(${name} ${compiler} 90 ${PROJECT_SOURCE_DIR}/${program} syntax)
        elseif(NOT name MATCHES "${coop_largest_tests}")
            add_compile_test(${name} ${compiler} 90 ${PROJECT_SOURCE_DIR}/${program})
        endif()
    endforeach()
endforeach()

add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR}/src)

function(add_host_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE coop::coop)
endfunction()

add_host_program(on_gpu on_gpu.c)

add_library(mock_cuda SHARED mock/context.c mock/kernels.c mock/memory.c mock/streams.c)
set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY mock)
target_link_libraries(mock_cuda PRIVATE -pthread)

function(add_mock_test name target)
    coop_add_test(${name} ${target})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "COOP_BACKEND=cuda;LD_LIBRARY_PATH=$<TARGET_FILE_DIR:mock_cuda>")
endfunction()

foreach(name barriers cuda_backend driver_queues launch_rules scratch selection)
    add_host_program(host_${name} ${name}.c)
    target_link_libraries(host_${name} PRIVATE mock_cuda)
    add_mock_test(host.${name} host_${name})
endforeach()

add_host_program(host_calls calls.c)
coop_add_backend_tests(host.calls host_calls)
add_mock_test(host.calls.mock host_calls)

coop_add_program(host_queues queues.c)
coop_add_backend_tests(host.queues host_queues)

if(coop_builds_checker AND NOT COOP_CHECK AND NOT COOP_SANITIZE)
    coop_add_program(host_queues_checked queues.c CHECK)
    coop_add_test(host.queues.checked ${CMAKE_COMMAND} -E env COOP_STRICT=1 $<TARGET_FILE:host_queues_checked>)
endif()

coop_add_program(host_empty_grid empty_grid.c)
math(EXPR version "${PROJECT_VERSION_MAJOR} * 10000 + ${PROJECT_VERSION_MINOR} * 100 + ${PROJECT_VERSION_PATCH}")
target_compile_definitions(host_empty_grid PRIVATE EXPECTED_VERSION=${version})
coop_add_backend_tests(host.empty_grid host_empty_grid)

coop_add_program(host_compiled_barriers compiled_barriers.c GPU_ARCH 80 90)
target_link_libraries(host_compiled_barriers PRIVATE mock_cuda)
add_mock_test(host.compiled_barriers host_compiled_barriers)

# A libcuda.so.1 that is too old, and a file of that name that is no library.
add_host_program(host_backend_name backend_name.c)
add_library(old_cuda SHARED mock/context.c)
set_target_properties(old_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY old)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/damaged/libcuda.so.1 "damaged")
foreach(driver "old;lacks cuMemAlloc" "damaged;cannot be loaded")
    list(POP_FRONT driver folder)
    coop_add_test(host.${folder}_driver host_backend_name)
    set_tests_properties(host.${folder}_driver PROPERTIES
        ENVIRONMENT "COOP_BACKEND=;LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/${folder}"
        PASS_REGULAR_EXPRESSION "^coop: warning: [^\n]*${driver}[^\n]*\ncpu\n$")
endforeach()

add_host_program(host_many_allocations many_allocations.c)
coop_add_test(host.many_allocations host_many_allocations)
set_tests_properties(host.many_allocations PROPERTIES ENVIRONMENT COOP_BACKEND=cpu)

if(CUDAToolkit_FOUND)
    add_host_program(host_declarations declarations.c)
    target_include_directories(host_declarations SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
    coop_add_test(host.declarations host_declarations)
else()
    coop_skip_test(host.declarations "there is no CUDA toolkit on the PATH")
endif()

if(TARGET CUDA::cudart_static AND NOT COOP_CHECK AND NOT coop_gpu_compiler STREQUAL "none")
    coop_add_program(host_beside_runtime beside_runtime.c)
    target_link_libraries(host_beside_runtime PRIVATE CUDA::cudart_static)
    coop_add_test(host.beside_runtime.cuda on_gpu $<TARGET_FILE:host_beside_runtime>)
else()
    coop_skip_test(host.beside_runtime.cuda "it needs the CUDA toolkit and GPU code")
endif()

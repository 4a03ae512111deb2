# `bench_programs` builds the benchmarks into one folder, the kit, which can be moved to another machine. `bench` also
# runs them. `bench_coop` builds only coop's side, and `bench_coop_TABLE` only its side of one table, such as the sweep.
#
# A table of targets.tsv is a folder here. Its .c files become one program of coop's for each GPU compiler, and its .cu
# files one program of peers. harness/bench.h says what a program prints.
set(COOP_BENCH_ARCH 90 CACHE STRING "The one GPU architecture that the benchmarks are built for")
set(kit ${CMAKE_CURRENT_BINARY_DIR}/kit)
file(MAKE_DIRECTORY ${kit}/coop ${kit}/peers)
file(WRITE ${kit}/notes.txt "")
foreach(file bench.py targets.tsv)
    configure_file(${file} ${kit} COPYONLY)
endforeach()

# Every run says this first.
function(bench_note note)
    file(APPEND ${kit}/notes.txt "${note}\n")
endfunction()

find_program(COOP_PYTHON python3)
mark_as_advanced(COOP_PYTHON)
foreach(target programs coop peers coop_collectives coop_rows coop_arrays coop_pipelines coop_sweep coop_compile coop_checker)
    add_custom_target(bench_${target})
endforeach()
add_dependencies(bench_coop bench_coop_collectives bench_coop_rows bench_coop_arrays bench_coop_pipelines bench_coop_compile bench_coop_checker)
add_dependencies(bench_programs bench_coop bench_peers)
add_custom_target(bench COMMAND python3 ${kit}/bench.py run -o ${PROJECT_BINARY_DIR}/bench.tsv USES_TERMINAL VERBATIM)
add_dependencies(bench bench_programs)

# libcoop without its kernels, which are slow to build and which only the arrays and the rows need.
add_library(bench_runtime STATIC $<TARGET_OBJECTS:coop_objects>)
target_include_directories(bench_runtime PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(bench_runtime INTERFACE -pthread ${CMAKE_DL_LIBS} m)

add_library(bench_harness STATIC harness/bench.c harness/collective.c harness/main.c harness/reference.c harness/timing.c)
target_include_directories(bench_harness PRIVATE ${PROJECT_SOURCE_DIR}/include)

function(bench_put_in_kit target folder name)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder} OUTPUT_NAME ${name})
    target_link_options(${target} PRIVATE -s)
endfunction()

add_executable(bench_device harness/device.c)
target_link_libraries(bench_device PRIVATE bench_runtime)
bench_put_in_kit(bench_device ${kit} device)

function(bench_add_coop target table compiler)
    file(GLOB sources CONFIGURE_DEPENDS ${table}/*.c)
    add_executable(${target})
    coop__compile_with_coopcc(${target} ${sources} GPU_COMPILER ${compiler} GPU_ARCH ${COOP_BENCH_ARCH})
    target_compile_definitions(${target} PRIVATE BENCH_COMPILER="${compiler}")
    target_compile_options(${target} PRIVATE -O0) # the level is the CPU's alone, and more would only slow the build
    if(table MATCHES "^(arrays|rows)$")
        target_link_libraries(${target} PRIVATE bench_harness bench_library_${compiler})
    else()
        target_link_libraries(${target} PRIVATE bench_harness bench_runtime)
    endif()
endfunction()

# libcoop with that compiler's kernels.
function(bench_add_library compiler)
    get_target_property(kernels coop_array_kernels SOURCES)
    add_library(bench_library_${compiler} STATIC $<TARGET_OBJECTS:coop_objects>)
    coop_use_library_settings(bench_library_${compiler})
    coop__compile_with_coopcc(bench_library_${compiler} ${kernels} GPU_COMPILER ${compiler} GPU_ARCH ${COOP_BENCH_ARCH} OPTIONS -O0)
    target_include_directories(bench_library_${compiler} INTERFACE ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(bench_library_${compiler} INTERFACE -pthread ${CMAKE_DL_LIBS} m)
endfunction()

foreach(compiler clang nvcc)
    string(TOUPPER COOP_${compiler} found)
    if(NOT ${found})
        bench_note("coop's kernels under ${compiler} are missing: no usable ${compiler} was found")
        continue()
    endif()
    bench_add_library(${compiler})
    foreach(table collectives rows arrays pipelines sweep)
        bench_add_coop(bench_${table}_${compiler} ${table} ${compiler})
        bench_put_in_kit(bench_${table}_${compiler} ${kit}/coop ${table}_${compiler})
        add_dependencies(bench_coop_${table} bench_${table}_${compiler} bench_device)
    endforeach()
endforeach()

# The newest CUB comes in the Python package cuda-cccl.
if(COOP_PYTHON AND NOT COOP_BENCH_CCCL)
    execute_process(COMMAND ${COOP_PYTHON} -c "import importlib.util as u; print(u.find_spec('cuda.cccl').submodule_search_locations[0] + '/headers/include')"
        OUTPUT_VARIABLE COOP_BENCH_CCCL OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(EXISTS "${COOP_BENCH_CCCL}/cub/version.cuh")
    set(newest_cub -I ${COOP_BENCH_CCCL})
else()
    bench_note("cuda-cccl is missing, so CUB is the toolkit's and may not be the newest")
endif()

# FlashInfer's headers come in the package flashinfer-python.
if(COOP_PYTHON AND NOT COOP_BENCH_FLASHINFER)
    execute_process(COMMAND ${COOP_PYTHON} -c "import importlib.util as u; print(u.find_spec('flashinfer').submodule_search_locations[0] + '/data/include')"
        OUTPUT_VARIABLE COOP_BENCH_FLASHINFER OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(EXISTS "${COOP_BENCH_FLASHINFER}/flashinfer/sampling.cuh")
    set(flashinfer -I ${COOP_BENCH_FLASHINFER})
else()
    bench_note("flashinfer-python is missing, so top-k and sampling lack their strongest peer")
endif()

function(bench_add_peers table)
    file(GLOB sources CONFIGURE_DEPENDS ${table}/*.cu)
    set(nvcc ${COOP_NVCC} -gencode=arch=compute_${COOP_BENCH_ARCH},code=sm_${COOP_BENCH_ARCH})
    foreach(source IN LISTS sources ITEMS ${CMAKE_CURRENT_SOURCE_DIR}/harness/version.cu)
        get_filename_component(name ${source} NAME_WE)
        set(object ${CMAKE_CURRENT_BINARY_DIR}/${table}_${name}.o)
        add_custom_command(OUTPUT ${object}
            COMMAND ${nvcc} -O2 -std=c++17 ${newest_cub} ${flashinfer} -I ${PROJECT_SOURCE_DIR}/include -MD -MF ${object}.d
                    -c ${source} -o ${object}
            DEPENDS ${source} DEPFILE ${object}.d VERBATIM)
        list(APPEND objects ${object})
    endforeach()
    add_custom_command(OUTPUT ${kit}/peers/${table}
        COMMAND ${nvcc} ${objects} $<TARGET_FILE:bench_harness> $<TARGET_FILE:bench_runtime> -Xlinker -s
                -o ${kit}/peers/${table}
        DEPENDS ${objects} bench_harness bench_runtime VERBATIM)
    add_custom_target(bench_peers_${table} DEPENDS ${kit}/peers/${table})
    add_dependencies(bench_peers bench_peers_${table})
endfunction()

if(COOP_NVCC)
    bench_add_peers(collectives)
    bench_add_peers(arrays)
    bench_add_peers(rows)
    bench_add_peers(pipelines)
else()
    bench_note("CUB and cooperative_groups are missing: no nvcc was found")
endif()
foreach(script rows.py triton_rows.py)
    configure_file(rows/${script} ${kit}/peers COPYONLY)
endforeach()
configure_file(pipelines/tensor.py ${kit}/peers/pipelines.py COPYONLY)

# This one times both sides, and needs coop_gpu installed.
configure_file(python/launches.py ${kit}/peers/python.py COPYONLY)
configure_file(${PROJECT_SOURCE_DIR}/examples/python/softmax.c ${kit}/sources/softmax.c COPYONLY)

add_subdirectory(compile)
add_subdirectory(check_speed)

# The tests run on the CPU, without the checker: the blocks of a benchmark may write the same results.
bench_add_coop(bench_smoke collectives none)
bench_add_coop(bench_wrong tests none)
add_dependencies(tests bench_smoke bench_wrong)
coop_add_test(bench.smoke bench_smoke)
coop_add_test(bench.wrong bench_wrong)
set_tests_properties(bench.smoke bench.wrong PROPERTIES ENVIRONMENT "BENCH_SMOKE=1;COOP_BACKEND=cpu")
set_tests_properties(bench.wrong PROPERTIES PASS_REGULAR_EXPRESSION "wrong result" FAIL_REGULAR_EXPRESSION "\tcoop\t|error:")
if(COOP_PYTHON)
    coop_add_test(bench.script ${COOP_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/tests/test_bench.py)
else()
    coop_skip_test(bench.script "there is no python3")
endif()

# `bench_programs` builds the benchmarks into one folder, which can be moved to another machine; `bench` also runs them.
# To add one, put coop's side in NAME.c and its peers in peers/NAME.cu or peers/NAME.py, and list its rows in
# targets.tsv. harness/bench.h says what a program prints.
set(kit ${CMAKE_CURRENT_BINARY_DIR}/kit)
set(programs ${kit}/programs)
file(MAKE_DIRECTORY ${programs})
file(WRITE ${kit}/skipped.txt "")
foreach(script run.sh targets.tsv harness/pair.awk harness/worst.awk harness/summary.awk)
    get_filename_component(name ${script} NAME)
    configure_file(${script} ${kit}/${name} COPYONLY)
endforeach()

set(COOP_BENCH_ARCH 90 CACHE STRING "The one GPU architecture that the benchmarks are built for")
add_custom_target(bench_programs)
add_custom_target(bench COMMAND sh ${kit}/run.sh -o ${PROJECT_BINARY_DIR}/bench.tsv USES_TERMINAL VERBATIM)
add_dependencies(bench bench_programs)

add_library(bench_harness STATIC harness/bench.c harness/chain.c harness/timing.c)
target_compile_definitions(bench_harness PRIVATE _GNU_SOURCE)
target_link_libraries(bench_harness PUBLIC coop::coop)

# Every run says this first.
function(bench_skip what why)
    file(APPEND ${kit}/skipped.txt "skipped ${what}: ${why}\n")
endfunction()

function(bench_add_to_kit target folder name)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder} OUTPUT_NAME ${name})
    target_link_libraries(${target} PRIVATE bench_harness)
    target_link_options(${target} PRIVATE -s)
    add_dependencies(bench_programs ${target})
endfunction()

# bench_add_tool(name COMMAND program arguments... DEPENDS targets or files...)
# A benchmark that needs the tools or the files of the machine that built it. Elsewhere it is skipped.
function(bench_add_tool name)
    cmake_parse_arguments(PARSE_ARGV 1 tool "" "" "COMMAND;DEPENDS")
    list(TRANSFORM tool_COMMAND REPLACE "'" "'\\\\''")
    list(JOIN tool_COMMAND "' '" words)
    file(GENERATE OUTPUT ${programs}/${name}.sh CONTENT "set -- '${words}' \"$@\"
[ -x \"$1\" ] || { echo '${name}: skipped: it runs only where it was built' >&2; exit 77; }
exec \"$@\"
")
    add_custom_target(bench_tool_${name} DEPENDS ${tool_DEPENDS})
    add_dependencies(bench_programs bench_tool_${name})
endfunction()

add_executable(bench_device harness/device.c)
bench_add_to_kit(bench_device ${kit} device)

# coop's side, once for each GPU compiler.
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(compiler clang nvcc)
    string(TOUPPER COOP_${compiler} found)
    if(NOT ${found})
        bench_skip("coop's kernels under ${compiler}" "no usable ${compiler} was found")
        continue()
    endif()
    foreach(source IN LISTS sources)
        get_filename_component(name ${source} NAME_WE)
        set(target bench_${name}_${compiler})
        add_executable(${target})
        target_compile_definitions(${target} PRIVATE BENCH_COMPILER="${compiler}")
        coop_add_kernels(${target} ${source} GPU_COMPILER ${compiler} GPU_ARCH ${COOP_BENCH_ARCH})
        bench_add_to_kit(${target} ${programs} ${name}_${compiler})
    endforeach()

    # libcoop has one compiler's kernels. A program's own copy takes their place.
    get_target_property(kernels coop_array_kernels SOURCES)
    target_sources(bench_arrays_${compiler} PRIVATE ${kernels})
    target_include_directories(bench_arrays_${compiler} PRIVATE ${PROJECT_SOURCE_DIR}/src)
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS peers/*.py)
foreach(script IN LISTS scripts)
    configure_file(${script} ${programs} COPYONLY)
endforeach()

if(COOP_NVCC)
    file(GLOB sources CONFIGURE_DEPENDS peers/*.cu)
    foreach(source IN LISTS sources)
        get_filename_component(name ${source} NAME_WE)
        add_custom_command(OUTPUT ${programs}/${name}_peers
            COMMAND ${COOP_NVCC} -O3 -std=c++17 -gencode=arch=compute_${COOP_BENCH_ARCH},code=sm_${COOP_BENCH_ARCH}
                    -I ${PROJECT_SOURCE_DIR}/include -MD -MF ${name}_peers.d ${source} -o ${programs}/${name}_peers
                    $<TARGET_FILE:bench_harness> $<TARGET_FILE:coop> -Xlinker -s
            DEPENDS ${source} bench_harness coop DEPFILE ${CMAKE_CURRENT_BINARY_DIR}/${name}_peers.d VERBATIM)
        add_custom_target(bench_${name}_peers DEPENDS ${programs}/${name}_peers)
        add_dependencies(bench_programs bench_${name}_peers)
    endforeach()
else()
    bench_skip("CUB and cooperative_groups" "no nvcc was found")
endif()

if(TARGET CUDA::nvrtc)
    list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_include)
    add_executable(bench_compile_speed compile/speed.c)
    target_link_libraries(bench_compile_speed PRIVATE bench_harness CUDA::nvrtc)
    target_compile_definitions(bench_compile_speed PRIVATE _GNU_SOURCE HAVE_CLANG=$<BOOL:${COOP_CLANG}>
        COOPCC="$<TARGET_FILE:coopcc>" NVCC="${COOP_NVCC}" KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/compile"
        COOP_INCLUDE="${PROJECT_SOURCE_DIR}/include" CUDA_INCLUDE="${cuda_include}"
        PTX_FILE="${CMAKE_CURRENT_BINARY_DIR}/compile_speed.ptx")
    bench_add_tool(compile_speed COMMAND $<TARGET_FILE:bench_compile_speed> DEPENDS bench_compile_speed coopcc)
else()
    bench_skip("the compile times" "no CUDA toolkit with NVRTC was found")
endif()

add_subdirectory(check_speed)

add_test(NAME bench.report COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/harness/test_report.sh ${kit})

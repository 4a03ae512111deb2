target_sources(coop_objects PRIVATE
    arguments.c order.c queue.c
    folds.c reduce.c scan.c select.c segmented.c
    rows/plan.c rows/softmax.c rows/norm.c
    selection/top_k.c selection/sample.c
    sort/plan.c sort/sort.c)

# An algorithm's kernels are compiled once with each of its files of instances/, in an object of their own.
set(kernels "")
function(coop_add_instances header)
    string(REPLACE / _ name ${header})
    foreach(instance IN LISTS ARGN)
        set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}_${instance}.c)
        file(CONFIGURE OUTPUT ${source}
            CONTENT "#include \"algorithms/instances/${instance}.h\"\n#include \"algorithms/${header}.h\"\n")
        list(APPEND kernels ${source})
    endforeach()
    set(kernels ${kernels} PARENT_SCOPE)
endfunction()

foreach(header reduce scan segmented)
    coop_add_instances(${header} sum_f32 sum_f64 sum_u32 sum_u64 least_u32 least_u64)
endforeach()
foreach(header select selection/top_k sort/kernels)
    coop_add_instances(${header} bits32 bits64)
endforeach()
foreach(header rows/softmax rows/norm)
    coop_add_instances(${header} f32 f16 bf16)
endforeach()
coop_add_instances(selection/sample bits32)

# The level is the CPU's alone, where switching threads takes most of the time, and more would only slow the build.
coop_add_library_kernels(array_kernels ${kernels} OPTIONS -O1)
if(COOP_SANITIZE OR CMAKE_BUILD_TYPE STREQUAL Debug)
    target_compile_options(coop_array_kernels PRIVATE -O0) # a seventh of the time to build
endif()
if(TARGET coop_array_kernels_checked)
    target_sources(coop_array_kernels_checked PRIVATE checked.c)
    if(NOT COOP_CHECK)
        target_compile_options(coop_array_kernels_checked PRIVATE -O0) # a third of the time to build
    else()
        target_compile_options(coop_array_kernels PRIVATE -O0) # only the checked copy runs
    endif()
endif()

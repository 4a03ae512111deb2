# coop inside a larger process: shared libraries, fork, floating-point modes, and tools that run a whole program.
add_compile_definitions(_GNU_SOURCE)

foreach(number 1 2 3)
    add_library(process_plugin_${number} SHARED)
    coop_add_kernels(process_plugin_${number} plugin_kernels.c plugin.c OPTIONS -DNUMBER=${number})
endforeach()
coop_add_program(process_same_name same_name.c plugin_kernels.c plugin.c OPTIONS -DNUMBER=4)
get_target_property(own_libraries process_same_name LINK_LIBRARIES) # which come last, as with coopcc
set_property(TARGET process_same_name PROPERTY LINK_LIBRARIES process_plugin_1 process_plugin_2 ${own_libraries})
coop_add_backend_tests(process.same_name process_same_name $<TARGET_FILE:process_plugin_3>)

foreach(name fibers float_modes)
    coop_add_program(process_${name} ${name}.c GPU_COMPILER none OPTIONS -g)
    coop_add_test(process.${name}.cpu process_${name})
endforeach()

# A sanitizer has an allocator and mappings of its own, which are not made for these.
if(COOP_SANITIZE)
    return()
endif()

add_executable(process_reload reload.c)
target_include_directories(process_reload PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_options(process_reload PRIVATE -O1) # or gcc keeps the headers' unused functions, which need libcoop
target_link_libraries(process_reload PRIVATE -pthread ${CMAKE_DL_LIBS})
coop_add_test(process.reload.cpu process_reload $<TARGET_FILE:process_plugin_2> $<TARGET_FILE:process_plugin_3>)
set_tests_properties(process.reload.cpu PROPERTIES ENVIRONMENT COOP_BACKEND=cpu)

coop_add_program(process_fork fork.c GPU_COMPILER none)
coop_add_test(process.fork.cpu process_fork)
if(coop_builds_checker AND NOT COOP_CHECK)
    coop_add_program(process_fork_checked fork.c CHECK)
    coop_add_test(process.fork.checked process_fork_checked)
endif()

if(NOT COOP_CHECK AND NOT CMAKE_C_FLAGS MATCHES COOP__ARCH)
    get_target_property(checker_files coop_check SOURCES)
    list(FILTER checker_files INCLUDE REGEX "\\.c$")
    list(TRANSFORM checker_files PREPEND ${PROJECT_SOURCE_DIR}/src/check/ REGEX "^[^/]")
    coop_add_slow_test(process.aarch64 sh ${CMAKE_CURRENT_SOURCE_DIR}/aarch64.sh $<TARGET_FILE:coopcc>
        ${coop_runtime_files} -- ${checker_files})
endif()

find_program(COOP_VALGRIND valgrind)
mark_as_advanced(COOP_VALGRIND)
if(COOP_VALGRIND)
    coop_add_test(process.valgrind ${COOP_VALGRIND} -q --error-exitcode=1 --leak-check=full $<TARGET_FILE:process_fibers>)
    set_tests_properties(process.valgrind PROPERTIES FAIL_REGULAR_EXPRESSION "==[0-9]+==")
else()
    coop_skip_test(process.valgrind "valgrind is not installed")
endif()

# Each program holds many cases; see support/cases.h.
add_compile_definitions(_GNU_SOURCE)

# The faults that need no --check.
coop_add_program(faults_rules rules.c OPTIONS -DCOOP_DEBUG)
coop_add_backend_tests(faults.rules faults_rules)

coop_add_program(faults_large_grid large_grid.c GPU_COMPILER none)
coop_add_test(faults.large_grid.cpu faults_large_grid)

# The rest are about the CPU back end itself, and choose their own options.
if(COOP_CHECK OR CMAKE_C_FLAGS MATCHES COOP__ARCH)
    coop_skip_test(check "the checker's own tests run in a plain build")
    return()
endif()

# A crash has a line only where there is debug information. GNU addr2line misses inlined calls in clang's DWARF 5.
foreach(name hangs crashes hardware schedule signals spaces)
    coop_add_program(faults_${name} ${name}.c GPU_COMPILER none OPTIONS -gdwarf-4)
    coop_add_test(faults.${name}.cpu faults_${name})
endforeach()

if(COOP_SANITIZE)
    coop_skip_test(check "the checker's own tests run in a plain build")
    return()
endif()

coop_add_program(faults_guards guards.c GPU_COMPILER none OPTIONS -O0)
coop_add_test(faults.guards.cpu faults_guards)

# The fibers that processors other than x86-64 and aarch64 get. These objects stand in for the library's own.
add_library(portable_fibers OBJECT ${coop_runtime_files})
coop_use_library_settings(portable_fibers)
target_compile_definitions(portable_fibers PRIVATE COOP__PORTABLE_FIBERS)
target_compile_options(portable_fibers PRIVATE -O0)
coop_add_program(faults_portable hangs.c GPU_COMPILER none OPTIONS -O0)
target_link_libraries(faults_portable PRIVATE portable_fibers)
coop_add_test(faults.portable_fibers faults_portable member_of_split_returns)

# The faults that need --check.
if(NOT coop_builds_checker)
    coop_skip_test(check "this compiler cannot build the checker")
    return()
endif()
foreach(name agreement early filters matrices pipelines program promises scale streams tiles)
    coop_add_program(check_${name} ${name}.c CHECK)
    coop_add_test(check.${name} check_${name})
endforeach()

coop_add_program(check_debugged debugged.c CHECK OPTIONS -O0)
coop_add_test(check.gdb sh ${CMAKE_CURRENT_SOURCE_DIR}/gdb.sh $<TARGET_FILE:check_debugged>
    ${CMAKE_CURRENT_SOURCE_DIR}/debugged.c)

coop_add_test(check.layers sh ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh $<TARGET_FILE:coop_check>)

# Every kind, with its line, under both compilers and whatever the optimizer does.
if(CMAKE_C_COMPILER_ID MATCHES Clang)
    set(clang ${CMAKE_C_COMPILER})
    find_program(COOP_TEST_GCC gcc)
    set(gcc ${COOP_TEST_GCC})
else()
    set(gcc ${CMAKE_C_COMPILER})
    set(clang ${COOP_CLANG})
endif()
foreach(compiler gcc clang)
    if(NOT ${compiler})
        coop_skip_test(check.${compiler} "there is no ${compiler}")
        continue()
    elseif(NOT ${compiler} STREQUAL CMAKE_C_COMPILER AND NOT COOP_SLOW_TESTS)
        coop_add_slow_test(check.${compiler})
        continue()
    endif()
    coop_add_test(check.builds.${compiler} sh ${CMAKE_CURRENT_SOURCE_DIR}/builds.sh $<TARGET_FILE:coopcc> ${${compiler}})

    # A correct program gives no warning either. With COOP_CHECK, that holds for every example.
    coop_add_program(check_tour_${compiler} ${PROJECT_SOURCE_DIR}/examples/tour.c CHECK HOST_COMPILER ${${compiler}}
        OPTIONS -O0)
    coop_add_test(check.tour.${compiler} ${CMAKE_COMMAND} -E env COOP_STRICT=1 $<TARGET_FILE:check_tour_${compiler}>)

    foreach(source races.c ordering.c addresses.c hidden.c warnings.c rules.c hangs.c crashes.c)
        get_filename_component(name ${source} NAME_WE)
        foreach(level O0 O2)
            set(target check_${name}_${compiler}_${level})
            coop_add_program(${target} ${source} CHECK HOST_COMPILER ${${compiler}} OPTIONS -${level})
            coop_add_test(check.${name}.${compiler}.${level} ${target})
        endforeach()
    endforeach()
endforeach()

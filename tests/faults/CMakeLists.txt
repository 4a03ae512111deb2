# The faults that need no checker. Each program holds many cases; see cases.h.
add_compile_definitions(_GNU_SOURCE)

coop_add_program(faults_rules rules.c OPTIONS -DCOOP_DEBUG)
coop_add_backend_tests(faults.rules faults_rules)

# The rest are about the CPU back end itself, and tests/check has their checked forms.
if(COOP_CHECK OR CMAKE_C_FLAGS MATCHES COOP__ARCH)
    return()
endif()

# A crash has a line only where there is debug information.
foreach(name hangs crashes hardware schedule signals)
    coop_add_program(faults_${name} ${name}.c GPU_COMPILER none OPTIONS -g)
    coop_add_test(faults.${name}.cpu faults_${name})
endforeach()

if(NOT COOP_SANITIZE)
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
endif()

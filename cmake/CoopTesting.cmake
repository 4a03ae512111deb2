# What tests/ and examples/ share.
enable_testing()
option(COOP_SLOW_TESTS "Also run the slow tests of further compilers, libraries and ways to build" OFF)
set(COOP_TEST_OPTIONS "" CACHE STRING "Flags for the test programs and examples, such as -O0 for a quicker build")
add_custom_target(tests)
add_dependencies(tests coopcc ${coop_libraries} coop_single_header)

coop__resolve_gpu_compiler(coop_gpu_compiler ${COOP_GPU_COMPILER})
if(COOP_NVCC)
    get_filename_component(CUDAToolkit_ROOT ${COOP_NVCC}/../.. ABSOLUTE)
    find_package(CUDAToolkit QUIET)
endif()

# To keep the build short, tests and examples are for sm_90, and for this machine's GPU if that is older.
execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE coop_gpus ERROR_QUIET)
string(REGEX MATCHALL "[0-9]+\\.[0-9]" coop_gpus "${coop_gpus}")
if(NOT COOP_GPU_ARCH)
    list(TRANSFORM coop_gpus REPLACE "^([78])\\..*" "\\10" OUTPUT_VARIABLE COOP_GPU_ARCH)
    list(FILTER COOP_GPU_ARCH INCLUDE REGEX "^[78]0$")
    list(TRANSFORM COOP_GPU_ARCH REPLACE 70 75)
    list(APPEND COOP_GPU_ARCH 90)
    list(REMOVE_DUPLICATES COOP_GPU_ARCH)
endif()

# These device tests take ptxas up to a minute each, and smaller ones make all their calls. So only the build's own GPU
# compiler gets them, and they are assembled only where there is a GPU to run them.
set(coop_largest_tests "^(property|group|mapping|reduce|reduce_n|scan|stress)$")

# Open MPI's settings: run as root and on few cores, and use no network between ranks.
set(coop_mpi_test_environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_plm=isolated
    OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
    OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_mpi_yield_when_idle=1
    ASAN_OPTIONS=detect_leaks=0) # MPI_Finalize leaves memory behind

# coop_add_program(target files... [coop_add_kernels' options])
function(coop_add_program target)
    add_executable(${target})
    target_compile_options(${target} PRIVATE ${COOP_TEST_OPTIONS})
    coop_add_kernels(${target} ${ARGN})
endfunction()

# coop_add_test(name command...). A command that exits with 77 was skipped.
function(coop_add_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

# A test that cannot be built here still shows, as skipped.
function(coop_skip_test name reason)
    coop_add_test(${name} sh -c "echo \"skipped: $0\" && exit 77" "${reason}")
endfunction()

# coop_add_slow_test(name command...). Without COOP_SLOW_TESTS, it is skipped and needs no command.
function(coop_add_slow_test name)
    if(COOP_SLOW_TESTS)
        coop_add_test(${name} ${ARGN})
    else()
        coop_skip_test(${name} "it is slow, and -DCOOP_SLOW_TESTS=ON runs it")
    endif()
endfunction()

# coop_add_backend_tests(name target arguments...) adds name.cpu and name.cuda.
function(coop_add_backend_tests name target)
    coop_add_test(${name}.cpu ${target} ${ARGN})
    set_tests_properties(${name}.cpu PROPERTIES ENVIRONMENT COOP_BACKEND=cpu)
    if(COOP_CHECK OR coop_gpu_compiler STREQUAL "none")
        coop_skip_test(${name}.cuda "this build has no GPU code")
    else()
        coop_add_test(${name}.cuda on_gpu $<TARGET_FILE:${target}> ${ARGN})
    endif()
endfunction()

# Has the target `tests` build every program and library of these folders and those below.
function(coop_build_for_tests)
    foreach(folder IN LISTS ARGN)
        get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
        foreach(target IN LISTS targets)
            get_target_property(type ${target} TYPE)
            if(NOT type MATCHES "UTILITY|INTERFACE")
                add_dependencies(tests ${target})
            endif()
        endforeach()
        get_directory_property(below DIRECTORY ${folder} SUBDIRECTORIES)
        coop_build_for_tests(${below})
    endforeach()
endfunction()

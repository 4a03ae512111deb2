# The stand-in for CUDA's runtime, with all of the checker and of libcoop. It is a shared library, so that a program and
# its own libraries have one device.
add_library(coop_cudart SHARED
    calls.c copies.c devices.c events.c functions.c launch.c memory.c missing.c modules.c process.c properties.c sarif.c
    streams.c
    $<TARGET_OBJECTS:coop_objects>)
coop_use_library_settings(coop_cudart)
target_compile_definitions(coop_cudart PRIVATE VERSION_TEXT="${PROJECT_VERSION}")
target_link_libraries(coop_cudart PRIVATE coop_ptx -Wl,--whole-archive $<TARGET_FILE:coop_check> -Wl,--no-whole-archive)
# Its handler for the exit must outlast a dlclose.
target_link_options(coop_cudart PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)

configure_file(${PROJECT_SOURCE_DIR}/cmake/CheckCuda.cmake ${PROJECT_BINARY_DIR}/lib/cmake/coop/CheckCuda.cmake COPYONLY)

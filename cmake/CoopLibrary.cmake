# libcoop, static and shared, and the single-file header.

# The checker needs a compiler that tells it which accesses are volatile. With an older one, all else is built.
set(coop_builds_checker ON)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_LESS 11)
    message(STATUS "coop: the checker needs gcc 11 or later, so it is left out")
    set(coop_builds_checker OFF)
endif()

# How all code in the libraries is compiled.
function(coop_use_library_settings target)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE COOP__LIBRARY)
endfunction()

# coop_add_library_kernels(name files...)
#
# Compiles the files through coopcc into libcoop, for both back ends, and again with --check into libcoop_check.
# A checked program links both, so the second copy must give its symbols other names, under COOP__CHECKED.
function(coop_add_library_kernels name)
    add_library(coop_${name} OBJECT)
    coop_use_library_settings(coop_${name})
    coop__compile_with_coopcc(coop_${name} ${ARGN})
    target_sources(coop PRIVATE $<TARGET_OBJECTS:coop_${name}>)
    target_sources(coop_shared PRIVATE $<TARGET_OBJECTS:coop_${name}>)

    if(coop_builds_checker AND NOT COOP_SANITIZE)
        add_library(coop_${name}_checked OBJECT)
        coop_use_library_settings(coop_${name}_checked)
        coop__compile_with_coopcc(coop_${name}_checked ${ARGN} CHECK)
        target_sources(coop_check PRIVATE $<TARGET_OBJECTS:coop_${name}_checked>)
    endif()
endfunction()

# coop_link_as_ring(name files...) has a linker take all of these files from a static library, or none: see ring.h.
function(coop_link_as_ring name)
    list(LENGTH ARGN length)
    foreach(file IN LISTS ARGN)
        list(FIND ARGN ${file} this)
        math(EXPR next "(${this} + 1) % ${length}")
        set_property(SOURCE ${file} APPEND PROPERTY COMPILE_OPTIONS -include runtime/ring.h
            -DCOOP__THIS_IN_RING=coop__${name}_ring_${this} -DCOOP__NEXT_IN_RING=coop__${name}_ring_${next})
    endforeach()
endfunction()

# The folders of src/ add their plain C to this.
add_library(coop_objects OBJECT)
coop_use_library_settings(coop_objects)

add_library(coop STATIC $<TARGET_OBJECTS:coop_objects>)
add_library(coop_shared SHARED $<TARGET_OBJECTS:coop_objects>)
set(coop_system_libraries -pthread ${CMAKE_DL_LIBS} m)
target_link_libraries(coop INTERFACE ${coop_system_libraries})
target_link_libraries(coop_shared PRIVATE ${coop_system_libraries} INTERFACE m)
# Worker threads and the CUDA driver keep pointers to its code, so it is never unloaded.
target_link_options(coop_shared PRIVATE LINKER:-z,nodelete)
set_target_properties(coop_shared PROPERTIES OUTPUT_NAME coop EXPORT_NAME shared
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

foreach(folder runtime cuda cpu check ptx cudart algorithms mpi)
    add_subdirectory(src/${folder})
endforeach()

# Each algorithm is taken only if it is used.
get_target_property(coop_runtime_files coop_objects SOURCES)
list(FILTER coop_runtime_files EXCLUDE REGEX "/src/algorithms/")
coop_link_as_ring(runtime ${coop_runtime_files})

add_library(coop::coop ALIAS coop)
add_library(coop::shared ALIAS coop_shared)
add_library(coop::check ALIAS coop_check)
set_target_properties(coop_check PROPERTIES EXPORT_NAME check)
set_target_properties(coop_cudart PROPERTIES EXPORT_NAME cudart)
set(coop_libraries coop coop_shared)
if(coop_builds_checker)
    list(APPEND coop_libraries coop_check coop_cudart)
else()
    set_target_properties(coop_check coop_cudart PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
if(TARGET coop_mpi)
    list(APPEND coop_libraries coop_mpi)
endif()
foreach(library IN LISTS coop_libraries)
    set_target_properties(${library} PROPERTIES
        ARCHIVE_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>" LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>")
    target_include_directories(${library} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
endforeach()

set(coop_single_header ${PROJECT_BINARY_DIR}/share/coop/coop.h)
file(GLOB_RECURSE coop_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.h)
add_custom_command(OUTPUT ${coop_single_header}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/include/coop/coop.h -DOUTPUT=${coop_single_header}
            -DVERSION=${PROJECT_VERSION} -P ${CMAKE_CURRENT_LIST_DIR}/SingleHeader.cmake
    DEPENDS ${coop_headers} ${CMAKE_CURRENT_LIST_DIR}/SingleHeader.cmake VERBATIM)
add_custom_target(coop_single_header ALL DEPENDS ${coop_single_header})

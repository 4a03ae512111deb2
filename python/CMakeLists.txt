# What the Python package holds beside its Python: two libraries, coopcc and the headers. pyproject.toml builds this.
if(SKBUILD AND NOT SKBUILD_PROJECT_VERSION STREQUAL PROJECT_VERSION)
    message(FATAL_ERROR "pyproject.toml has the version ${SKBUILD_PROJECT_VERSION}, and version.h has ${PROJECT_VERSION}")
endif()

add_library(coop_gpu MODULE native/launch.c)
target_link_libraries(coop_gpu PRIVATE -Wl,--whole-archive coop -Wl,--no-whole-archive)
set(libraries coop_gpu)

# The checker without its copy of the whole-array kernels, which would take most of the time to build.
if(coop_builds_checker)
    get_target_property(checker_files coop_check SOURCES)
    list(FILTER checker_files INCLUDE REGEX "\\.c$")
    list(TRANSFORM checker_files PREPEND ${PROJECT_SOURCE_DIR}/src/check/)
    add_library(coop_gpu_checked MODULE native/launch.c native/checked.c ${checker_files} $<TARGET_OBJECTS:coop_ptx>)
    target_compile_options(coop_gpu_checked PRIVATE $<TARGET_PROPERTY:coop_check,COMPILE_OPTIONS>)
    target_link_libraries(coop_gpu_checked PRIVATE coop)
    target_link_options(coop_gpu_checked PRIVATE LINKER:--wrap=coop__run_launch)
    list(APPEND libraries coop_gpu_checked)
endif()

foreach(library IN LISTS libraries)
    coop_use_library_settings(${library})
    set_target_properties(${library} PROPERTIES EXCLUDE_FROM_ALL ON)
    # Another copy of coop in the process keeps its own back end.
    target_link_options(${library} PRIVATE LINKER:-Bsymbolic,-z,nodelete)
endforeach()
add_custom_target(coop_python DEPENDS ${libraries} coopcc)

set(only_for_python COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS ${libraries} DESTINATION lib ${only_for_python})
install(TARGETS coopcc DESTINATION bin ${only_for_python})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/coop DESTINATION include ${only_for_python} PATTERN mpi.h EXCLUDE)

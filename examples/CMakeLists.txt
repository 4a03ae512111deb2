set(word_count_arguments ${PROJECT_SOURCE_DIR}/README.md)

set(commands "")
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    coop_add_program(example_${name} ${source})
    set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
    coop_add_backend_tests(example_${name} example_${name} ${${name}_arguments})
    set_property(TEST example_${name}.cpu APPEND PROPERTY ENVIRONMENT COOP_STRICT=1)
    list(APPEND commands COMMAND ${CMAKE_COMMAND} -E echo "== ${name}" COMMAND example_${name} ${${name}_arguments})
endforeach()

# Lengths at the edges of a stage and of a block.
foreach(tokens 1 64 257)
    coop_add_backend_tests(example_attention_${tokens} example_attention ${tokens})
endforeach()

add_custom_target(run ${commands} VERBATIM)

add_subdirectory(cuda)

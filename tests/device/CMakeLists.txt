# Each file is one program, which runs on every back end.
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    coop_add_program(test_${name} ${source})
    set_target_properties(test_${name} PROPERTIES OUTPUT_NAME ${name})
    coop_add_backend_tests(${name} test_${name})
endforeach()

add_subdirectory(property)

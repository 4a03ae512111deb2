# The kit gets the sources, and its own copy of coopcc and the headers. So it times this build's coop on any machine.
foreach(side coop peers)
    configure_file(speed.py ${kit}/${side}/compile.py COPYONLY)
endforeach()
foreach(source one.c one.cu twenty.c twenty.cu)
    configure_file(${source} ${kit}/sources/${source} COPYONLY)
endforeach()
add_custom_target(bench_coop_copy
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${kit}/include
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/include ${kit}/include
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:coopcc> ${kit}/bin/coopcc VERBATIM)
add_dependencies(bench_coop_compile bench_coop_copy bench_device)

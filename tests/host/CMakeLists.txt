add_compile_definitions(_GNU_SOURCE)

add_executable(on_gpu on_gpu.c)
target_link_libraries(on_gpu PRIVATE coop::coop)

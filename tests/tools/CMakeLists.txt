add_subdirectory(coopcc)
add_subdirectory(compile)

add_subdirectory(coopcc)
add_subdirectory(compile)

coop_add_test(layers sh ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh ${PROJECT_SOURCE_DIR}/include/coop)

find_package(Python3 3.9 QUIET)
if(Python3_FOUND)
    coop_add_test(math.generated sh -c "\"$0\" -B \"$1/tools/math/generate.py\" | diff - \"$1/include/coop/libc/math/generated.h\""
        ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR})
else()
    coop_skip_test(math.generated "there is no Python 3.9 or later")
endif()

# A user's project. It takes coop from the git URL COOP_URL if that is set, and otherwise from an installed tree.
cmake_minimum_required(VERSION 3.20)
project(answer C)

if(COOP_URL)
    include(FetchContent)
    FetchContent_Declare(coop GIT_REPOSITORY ${COOP_URL} GIT_TAG main)
    FetchContent_MakeAvailable(coop)
else()
    find_package(coop 0.1 REQUIRED)
endif()

add_executable(answer)
coop_add_kernels(answer answer.c GPU_COMPILER auto GPU_ARCH 90)
target_compile_options(answer PRIVATE -include ${PROJECT_SOURCE_DIR}/term.h)
target_link_libraries(answer m) # the plain form must still be allowed

add_executable(race)
coop_add_kernels(race race.c CHECK)

cmake_minimum_required(VERSION 3.20)
project(coop VERSION 0.1.0 DESCRIPTION "Cooperative thread groups for GPU kernels in plain C" LANGUAGES C)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes)

# Each folder of src/ adds its sources with target_sources(coop_objects PRIVATE ...).
add_library(coop_objects OBJECT)
set_target_properties(coop_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(coop_objects PRIVATE include src)
target_compile_definitions(coop_objects PRIVATE _GNU_SOURCE)

add_library(coop STATIC $<TARGET_OBJECTS:coop_objects>)
add_library(coop::coop ALIAS coop)
set_target_properties(coop PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(coop INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(coop INTERFACE -pthread ${CMAKE_DL_LIBS} m)

foreach(folder src/runtime src/cuda src/cpu src/check src/algorithms tools/coopcc)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()

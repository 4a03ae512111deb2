cmake_minimum_required(VERSION 3.20)
project(fill LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(kernels SHARED kernel.cu scale.cu)
set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES "80;90")

add_library(host STATIC main.cpp)
target_link_libraries(host PUBLIC kernels CUDA::cudart)

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_executable(program ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(program host)

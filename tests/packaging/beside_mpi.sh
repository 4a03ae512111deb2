# coop as part of a project that has found MPI for itself.
. "$(dirname "$0")/../support/harness.sh"

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(parent C)
find_package(MPI REQUIRED)
add_subdirectory("$ENV{SOURCE}" coop)
if(TARGET coop::mpi)
    message(STATUS "has coop::mpi")
endif()
END
succeeds cmake -S . -B build
lacks 'has coop::mpi' output
prints 'has coop::mpi' cmake -S . -B build -DCOOP_MPI=ON

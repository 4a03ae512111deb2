# libcoop_mpi, where MPI is found. It is static, like the libcoop whose internals it uses.
option(COOP_MPI "Build libcoop_mpi if MPI is found" ${coop_is_top_level})
find_program(COOP_MPICC mpicc NO_CMAKE_SYSTEM_PATH)
mark_as_advanced(COOP_MPICC)
if(COOP_MPI AND (COOP_MPICC OR MPI_HOME OR MPI_C_COMPILER))
    find_package(MPI QUIET COMPONENTS C)
endif()
if(NOT COOP_MPI OR NOT MPI_C_FOUND) # a parent project may have found MPI for itself
    return()
endif()

add_library(coop_mpi STATIC agree.c device.c folds.c)
coop_use_library_settings(coop_mpi)
# Who installs coop need not have MPI, so the installed target leaves it to the user to link.
target_link_libraries(coop_mpi PUBLIC coop $<BUILD_INTERFACE:MPI::MPI_C>)
set_target_properties(coop_mpi PROPERTIES EXPORT_NAME mpi)
add_library(coop::mpi ALIAS coop_mpi)

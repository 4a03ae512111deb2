# Apart from libcoop, so that only a checked program gets these __tsan_* hooks.
add_library(coop_check STATIC
    # From the lowest layer up. A file uses only those that are listed before it.
    pool.c clock.c written.c queues.c pending.c landings.c
    origins.c region.c releases.c
    warnings.c agreement.c trial.c findings.c
    shadow.c stray.c own.c peers.c early.c
    access.c
    barriers.c atomics.c cuda.c
    footprint.c host_access.c host_calls.c
    launch.c
    hooks.c libc.c c11_atomics.c)
coop_use_library_settings(coop_check)
target_link_libraries(coop_check PUBLIC coop)
# A program takes the whole checker: if it has no checked file, to say so; and if a shared library of its has a copy,
# because that copy would not know the program's runtime.
get_target_property(files coop_check SOURCES)
coop_link_as_ring(checker ${files})
target_link_options(coop_check INTERFACE LINKER:--undefined=coop__checker_ring_0)
# own.c follows the frames from a hook up to the kernel's.
target_compile_options(coop_check PRIVATE -fno-omit-frame-pointer)

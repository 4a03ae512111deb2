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
# The checker starts even in a program that has no checked file, so that it can say so.
target_link_options(coop_check INTERFACE LINKER:--undefined=__tsan_init)
# own.c follows the frames from a hook up to the kernel's.
target_compile_options(coop_check PRIVATE -fno-omit-frame-pointer)

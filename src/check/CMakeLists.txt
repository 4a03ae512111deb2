# Apart from libcoop, so that only a checked program gets these __tsan_* hooks.
add_library(coop_check STATIC
    access.c atomics.c barriers.c c11_atomics.c carve.c clock.c cuda.c findings.c footprint.c hooks.c host_access.c
    host_calls.c launch.c libc.c own.c peers.c pending.c pool.c queues.c region.c shadow.c stray.c warnings.c written.c)
coop_use_library_settings(coop_check)
target_link_libraries(coop_check PUBLIC coop)
# The checker starts even in a program that has no checked file, so that it can say so.
target_link_options(coop_check INTERFACE LINKER:--undefined=__tsan_init)
# own.c follows the frames from a hook up to the kernel's.
target_compile_options(coop_check PRIVATE -fno-omit-frame-pointer)

# Apart from libcoop, so that only a checked program gets these __tsan_* hooks.
add_library(coop_check STATIC
    access.c atomics.c barriers.c c11_atomics.c clock.c findings.c hooks.c launch.c peers.c pool.c region.c shadow.c
    warnings.c written.c)
coop_use_library_settings(coop_check)
target_link_libraries(coop_check PUBLIC coop)

target_sources(coop_objects PRIVATE device.c error.c graphs.c handles.c launch.c locks.c memory.c recordings.c released.c
    scratch.c select.c)

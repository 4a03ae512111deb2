target_sources(coop_objects PRIVATE device.c error.c handles.c launch.c locks.c memory.c scratch.c select.c)

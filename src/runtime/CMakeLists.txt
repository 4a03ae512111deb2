target_sources(coop_objects PRIVATE device.c error.c launch.c memory.c scratch.c select.c)

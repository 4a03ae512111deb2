target_sources(coop_objects PRIVATE error.c)

target_sources(coop_objects PRIVATE backend.c barriers.c context.c driver.c graphs.c launch.c memory.c module.c
    scratch.c streams.c)

target_sources(coop_objects PRIVATE
    assert.c atomics.c backend.c barriers.c cluster.c fiber.c filter.c hang.c launch.c meeting.c memory.c report.c scheduler.c
    settings.c shared.c signals.c stall.c streams.c symbols.c warp.c worker.c)

target_sources(coop_objects PRIVATE
    assert.c atomics.c backend.c barriers.c cluster.c fiber.c filter.c hang.c launch.c meeting.c memory.c report.c scheduler.c
    settings.c shared.c signals.c stacks.c stall.c streams.c switch.c symbols.c warp.c worker.c)

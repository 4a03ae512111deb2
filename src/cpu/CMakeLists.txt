target_sources(coop_objects PRIVATE
    assert.c atomics.c backend.c barriers.c cluster.c copies.c early.c fiber.c filter.c graphs.c hang.c launch.c
    matrices.c mbarriers.c meeting.c memory.c pipelines.c report.c scheduler.c
    settings.c shared.c signals.c stacks.c stall.c streams.c switch.c symbols.c transfers.c warp.c worker.c)

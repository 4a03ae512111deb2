/*
 * Tells a spin that will never end from a loop that polls while it works.
 *
 * Progress is a thread that starts or ends, or an atomic that changes memory. Barriers and shuffles are not, since spin
 * loops hold them too. While no worker makes any, each takes a look at its threads after 256 rounds, then 512, and so
 * on. If their registers and stacks come round to the same state in two looks running, and memory is the same in both,
 * they would go round for ever. A loop that counts never repeats, so it gets COOP_HANG_SECONDS instead. So does
 * any loop in a program with too much device memory to compare.
 */
#include "machine.h"
#include "memory.h"

#include <sched.h>
#include <time.h>

enum {
    FIRST_LOOK = 256,
    LONGEST_LOOK = 1024,
    SETTLING_ROUNDS = 32, /* before a look, for a seed's naps to end */
    ROUNDS_PER_CLOCK = 64,
    ROUNDS_PER_YIELD = 16,
};

/* Even an endless spin gets this long, in which another host thread might release it. */
static const double least_seconds = 0.1;

/* Time in a debugger, or waiting for a core, does not count. */
static double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static uint64_t hash_threads(const cpu_worker *worker)
{
    const cpu_launch *launch = worker->launch;
    uint64_t hash = 0;
    for (const cpu_cluster *cluster = worker->clusters; cluster; cluster = cluster->next)
        for (const cpu_block *block = cluster->blocks; block < cluster->blocks + launch->cluster_blocks; block++)
            for (const cpu_warp *warp = block->warps; warp < block->warps + launch->block_warps; warp++)
                FOR_EACH_BIT (lane, warp->existing & ~warp->returned)
                    hash = coop__hash_fiber(hash, warp->threads[lane].fiber);
    return hash;
}

static bool hash_memory(const cpu_worker *worker, uint64_t *hash)
{
    const shared_layout *layout = &worker->layout;
    if (!coop__hash_device_memory(hash)) return false;
    for (const cpu_cluster *cluster = worker->clusters; cluster; cluster = cluster->next)
        for (uint32_t b = 0; b < worker->launch->cluster_blocks; b++)
            for (const shared_variable *v = layout->variables; v < layout->variables + layout->count; v++)
                *hash = coop__hash_memory(*hash, cluster->blocks[b].shared + v->offset, v->bytes);
    return true;
}

/* Returns whether the next round must follow the plain schedule, since a shuffled one never repeats. */
static bool look(cpu_worker *worker)
{
    stall_record *stall = &worker->stall;
    uint64_t ahead = stall->rounds + SETTLING_ROUNDS;
    if (ahead < FIRST_LOOK) return false;
    uint64_t start = (uint64_t)1 << (63 - __builtin_clzll(ahead));
    uint64_t length = start / 4 < LONGEST_LOOK ? start / 4 : LONGEST_LOOK;
    if (stall->rounds > start + length) return false;

    if (stall->rounds == start) {
        stall->state = hash_threads(worker);
        stall->repeated_before = stall->repeated;
        stall->repeated = false;
    } else if (stall->rounds > start && !stall->repeated && hash_threads(worker) == stall->state) {
        uint64_t memory = 0;
        bool hashed = hash_memory(worker, &memory);
        stall->repeated = true;
        stall->endless = hashed && stall->repeated_before && memory == stall->memory;
        stall->memory = memory;
    }
    return true;
}

static void give_up(cpu_worker *worker)
{
    cpu_launch *launch = worker->launch;
    uint64_t epoch = worker->stall.epoch;
    worker->stuck_in = epoch;
    for (int i = 0; i < launch->worker_count; i++) {
        uint64_t other = launch->workers[i].stuck_in;
        if (other != epoch && other != WORKER_DONE) return;
    }
    if (launch->epoch == epoch && coop__stop_launch(launch, HUNG)) launch->timed_out = !worker->stall.endless;
}

void coop__watch_for_stall(cpu_worker *worker)
{
    cpu_launch *launch = worker->launch;
    stall_record *stall = &worker->stall;
    bool polled = worker->polled;
    if (worker->progressed) launch->epoch++;
    worker->idle_rounds = worker->progressed ? 0 : worker->idle_rounds + polled;
    worker->progressed = worker->polled = false;
    if (launch->worker_count > 1 && worker->idle_rounds % ROUNDS_PER_YIELD == ROUNDS_PER_YIELD - 1) sched_yield();

    uint64_t epoch = launch->epoch;
    if (epoch != stall->epoch) {
        *stall = (stall_record){.epoch = epoch};
        worker->shuffling = launch->settings.seeded;
        return;
    }
    if (!polled) return;
    stall->rounds++;
    bool looking = !stall->endless && look(worker);
    worker->shuffling = launch->settings.seeded && !looking && !stall->endless;

    if (stall->rounds % ROUNDS_PER_CLOCK) return;
    if (stall->rounds == ROUNDS_PER_CLOCK) stall->since = processor_seconds();
    if (processor_seconds() - stall->since >= (stall->endless ? least_seconds : launch->settings.hang_seconds))
        give_up(worker);
}

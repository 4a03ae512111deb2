/* One launch, from start to report. The calling thread is its first worker. */
#include "checker.h"
#include "meeting.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

const cpu_checker *coop__cpu_checker;

static coop_index smaller(coop_index a, coop_index b) { return a < b ? a : b; }

coop_index coop__blocks_per_multiprocessor(coop_index threads, size_t shared_bytes)
{
    coop_index warps = (threads + COOP_WARP_SIZE - 1) / COOP_WARP_SIZE;
    coop_index blocks = smaller(BLOCKS_PER_MULTIPROCESSOR, THREADS_PER_MULTIPROCESSOR / COOP_WARP_SIZE / warps);
    return shared_bytes ? smaller(blocks, SHARED_BYTES_PER_MULTIPROCESSOR / (coop_index)shared_bytes) : blocks;
}

/* A C kernel's static shared memory is known only once it runs, so it does not count. Any one cluster fits. */
coop_index coop__resident_clusters(const coop__resolved_launch *config, int multiprocessors)
{
    coop_index blocks = coop__blocks_per_multiprocessor(coop__product_of(config->block),
                                                        config->shared_bytes + config->static_shared_bytes);
    coop_index clusters = blocks * multiprocessors / coop__product_of(config->cluster);
    return clusters ? clusters : 1;
}

void coop__block_index(const cpu_launch *launch, coop_index position, uint32_t index[3])
{
    coop_index cluster = position / launch->cluster_blocks, rank = position % launch->cluster_blocks;
    for (int axis = 0; axis < 3; axis++) {
        coop_index width = launch->config->cluster[axis], clusters = launch->config->grid[axis] / width;
        index[axis] = (uint32_t)(cluster % clusters * width + rank % width);
        cluster /= clusters;
        rank /= width;
    }
}

coop_index coop__block_at(const cpu_launch *launch, coop_index position)
{
    const coop__u32 *grid = launch->config->grid;
    uint32_t index[3];
    coop__block_index(launch, position, index);
    return ((coop_index)index[2] * grid[1] + index[1]) * grid[0] + index[0];
}

coop_index coop__block_position(const cpu_launch *launch, coop_index block_id)
{
    const coop__u32 *grid = launch->config->grid, *widths = launch->config->cluster;
    coop_index index[3] = {block_id % grid[0], block_id / grid[0] % grid[1], block_id / grid[0] / grid[1]};
    coop_index cluster = 0, rank = 0;
    for (int axis = 2; axis >= 0; axis--) {
        cluster = cluster * (grid[axis] / widths[axis]) + index[axis] / widths[axis];
        rank = rank * widths[axis] + index[axis] % widths[axis];
    }
    return cluster * launch->cluster_blocks + rank;
}

bool coop__stop_launch(cpu_launch *launch, launch_state state)
{
    launch_state running = RUNNING;
    return atomic_compare_exchange_strong(&launch->state, &running, state);
}

/* A seed and the checker each need one worker, to be repeatable. */
static int count_workers(const cpu_launch *launch)
{
    enum { THREADS_WORTH_A_WORKER = 2048 }; /* starting one costs about as much as running these */
    if (launch->settings.seeded || launch->checker) return 1;
    coop_index most = smaller(launch->clusters, launch->resident_clusters);
    if (launch->settings.workers) return (int)smaller(most, launch->settings.workers);

    most = smaller(most, smaller(launch->blocks, INT32_MAX) * launch->block_threads / THREADS_WORTH_A_WORKER);
    cpu_set_t cores;
    if (most <= 1 || sched_getaffinity(0, sizeof cores, &cores)) return 1;
    return (int)smaller(most, CPU_COUNT(&cores));
}

static void *run_worker(void *worker)
{
    coop__work(worker);
    return NULL;
}

/* The workers divide the device's room among them. The first also takes the share of any that cannot start. */
static void run_workers(cpu_launch *launch)
{
    int count = launch->worker_count, started = 1;
    coop_index room = smaller(launch->clusters, launch->resident_clusters);
    cpu_worker *workers = launch->workers;
    for (int i = 0; i < count; i++) {
        workers[i].launch = launch;
        workers[i].max_clusters = (room + i) / count;
        workers[i].shuffling = launch->settings.seeded;
        workers[i].random = launch->settings.seed;
    }
    while (started < count && pthread_create(&workers[started].host_thread, NULL, run_worker, &workers[started]) == 0)
        started++;
    for (int i = started; i < count; i++) {
        workers[0].max_clusters += workers[i].max_clusters;
        workers[i].stuck_in = WORKER_DONE;
    }
    coop__work(&workers[0]);
    for (int i = 1; i < started; i++) pthread_join(workers[i].host_thread, NULL);
    if (launch->meetings) coop__stop_launch(launch, HUNG);
}

/* What the checker found comes first, since a hang or a crash may only follow from it. */
static void report(cpu_launch *launch)
{
    fflush(stdout);
    bool lacks_await = launch->state == RUNNING && launch->config->early && !launch->has_awaited;
    if (launch->state == RUNNING && !lacks_await && !coop__cpu_checker) return;
    flockfile(stderr);
    if (launch->checker) launch->checker->report(launch);
    if (launch->state == FAULTED && launch->fault.status) coop__report_fault(launch);
    if (launch->state == HUNG) coop__report_hang(launch);
    if (lacks_await) coop__report_missing_await(launch);
    if (launch->checker) launch->checker->report_warnings(launch);
    if (launch->reports.status == COOP_FAULT) coop__note_schedule(launch);
    if (coop__cpu_checker) coop__cpu_checker->launched(launch);
    if (coop__cuda_listener && launch->state != RUNNING)
        coop__cuda_listener->stop(launch->state == HUNG ? "deadlock" : launch->fault.kind);
    funlockfile(stderr);
}

coop_status coop__run_launch(const coop__resolved_launch *config)
{
    if (coop__current) return coop__fail(COOP_INVALID, "a kernel cannot launch %s", config->kernel->name);
    cpu_launch launch = {.config = config,
                         .block_threads = (uint32_t)coop__product_of(config->block),
                         .cluster_blocks = (uint32_t)coop__product_of(config->cluster),
                         .blocks = coop__product_of(config->grid),
                         .checker = config->kernel->checked ? coop__cpu_checker : NULL,
                         .reports = {.kernel = config->kernel->name},
                         .epoch = 1,
                         .meetings_lock = PTHREAD_MUTEX_INITIALIZER};
    launch.block_warps = (launch.block_threads + COOP_WARP_SIZE - 1) / COOP_WARP_SIZE;
    launch.clusters = launch.blocks / launch.cluster_blocks;
    if (config->kernel->checked && !launch.checker)
        return coop__fail(COOP_REFUSED,
                          "kernel %s was compiled for the checker, but the program lacks it: link with coopcc --check",
                          config->kernel->name);

    coop_status status = coop__read_settings(&launch.settings);
    if (!status && coop__cpu_checker) status = coop__read_filter(&launch.reports.filter);
    if (status) return status;
    launch.resident_clusters = coop__resident_clusters(config, launch.settings.multiprocessors);
    launch.worker_count = count_workers(&launch);
    launch.workers = calloc((size_t)launch.worker_count, sizeof *launch.workers);
    if (!launch.workers) return coop__fail(COOP_NO_MEMORY, "there is no memory to launch %s", config->kernel->name);
    if (launch.checker) launch.reports.status = launch.checker->begin_launch(&launch);
    if (!launch.reports.status) {
        run_workers(&launch);
        report(&launch);
        for (int i = 0; i < launch.worker_count; i++) coop__free_worker(&launch.workers[i]);
        coop__free_meetings(launch.meetings);
        if (launch.checker) launch.checker->end_launch(&launch);
    }
    free(launch.workers);
    return launch.reports.status;
}

/*
 * A worker's life, and that of its clusters and threads. It goes in rounds, in each of which every thread runs until it
 * waits or polls. One cluster at a time is fastest, so it takes on more only while those that it has are spinning.
 */
#include "checker.h"
#include "meeting.h"
#include "pipelines.h"
#include "scheduler.h"

#include <stdlib.h>

static void run_thread(void)
{
    cpu_thread *self = coop__current;
    const coop__resolved_launch *config = launch_of(self)->config;
    maybe_delay(self);
    config->kernel->thread(config->arguments, config->workspace);

    if (self->own_copies.count) {
        coop__warn(self->own_copies.copies->site, "unwaited-copy",
                   "this copy is still in flight when its thread returns, and may land after the block has ended; call "
                   "coop_copy_wait before returning",
                   0, 0, 0);
        coop__copy_async_wait();
    }
    if (!self->fiber->guarded && coop__fiber_overflowed(self->fiber)) coop__raise_overflow(self, NULL);
    if (self->block->pipelines && self->block->live_threads == 1) coop__end_pipelines(self);
    self->warp->returned |= self->lane_bit;
    self->worker->progressed = true;
    coop__leave_cluster_barrier(self);
    if (!--self->block->live_threads) TRACE(self, end_block(self));
    coop__suspend(self);
}

static void free_block(const cpu_launch *launch, cpu_block *block)
{
    for (uint32_t w = 0; block->warps && w < launch->block_warps; w++) {
        if (block->warps[w].stacks) coop__slab_give(block->warps[w].stacks);
        coop__free_meetings(block->warps[w].meetings);
    }
    for (uint32_t t = 0; block->threads && t < launch->block_threads; t++) {
        free(block->threads[t].own_copies.copies);
        free(block->threads[t].stage_copies.copies);
    }
    coop__free_pipelines(block);
    if (block->shared) coop__give_arena(block->shared);
    free(block->warps);
    free(block->threads);
}

static void free_clusters(cpu_launch *launch, cpu_cluster *cluster)
{
    while (cluster) {
        cpu_cluster *next = cluster->next;
        if (cluster->trace) launch->checker->drop_cluster(launch, cluster);
        for (uint32_t b = 0; b < launch->cluster_blocks; b++) free_block(launch, &cluster->blocks[b]);
        coop__free_meetings(cluster->meetings);
        free(cluster);
        cluster = next;
    }
}

void coop__free_worker(cpu_worker *worker)
{
    free_clusters(worker->launch, worker->clusters);
    free_clusters(worker->launch, worker->spare_clusters);
    coop__free_meetings(worker->spare_meetings);
}

/* Sets what is the same for every block that will use this one's memory. */
static bool build_block(cpu_worker *worker, cpu_block *block)
{
    const cpu_launch *launch = worker->launch;
    const coop__u32 *dims = launch->config->block;
    block->threads = calloc(launch->block_threads, sizeof *block->threads);
    block->warps = calloc(launch->block_warps, sizeof *block->warps);
    block->shared = coop__take_arena();
    if (!block->threads || !block->warps || !block->shared) return false;

    for (uint32_t t = 0; t < launch->block_threads; t++) {
        uint32_t lane = t % COOP_WARP_SIZE;
        cpu_warp *warp = &block->warps[t / COOP_WARP_SIZE];
        if (lane == 0) {
            warp->id = t / COOP_WARP_SIZE;
            warp->existing = low_bits(launch->block_threads - t);
            warp->threads = &block->threads[t];
            warp->stacks = coop__slab_take(launch->settings.stack_bytes);
            if (!warp->stacks) return false;
        }
        block->threads[t] = (cpu_thread){.fiber = &warp->stacks->fibers[lane],
                                         .warp = warp,
                                         .block = block,
                                         .worker = worker,
                                         .id = t,
                                         .lane_bit = 1U << lane,
                                         .index = {t % dims[0], t / dims[0] % dims[1], t / dims[0] / dims[1]}};
    }
    return true;
}

static cpu_cluster *take_cluster(cpu_worker *worker)
{
    cpu_launch *launch = worker->launch;
    cpu_cluster *cluster = worker->spare_clusters;
    if (cluster) {
        worker->spare_clusters = cluster->next;
        return cluster;
    }
    cluster = calloc(1, sizeof *cluster + launch->cluster_blocks * sizeof(cpu_block));
    for (uint32_t b = 0; cluster && b < launch->cluster_blocks; b++) {
        cluster->blocks[b].cluster = cluster;
        cluster->blocks[b].rank = b;
        if (build_block(worker, &cluster->blocks[b])) continue;
        free_clusters(launch, cluster);
        return NULL;
    }
    return cluster;
}

static void start_block(cpu_worker *worker, cpu_block *block)
{
    static const uint32_t nap_odds[] = {0, 0, 0, 2048, 512, 128, 32, 8};
    const cpu_launch *launch = worker->launch;
    coop_index position = block->cluster->id * launch->cluster_blocks + block->rank;
    block->id = coop__block_at(launch, position);
    coop__block_index(launch, position, block->index);
    block->live_threads = launch->block_threads;
    block->ready_warps = low_bits(launch->block_warps);
    coop__spoil_shared(worker, block);

    for (cpu_warp *warp = block->warps; warp < block->warps + launch->block_warps; warp++) {
        warp->ready = warp->existing;
        warp->returned = 0;
        if (launch->settings.seeded)
            warp->nap_odds = nap_odds[next_random(worker) % (sizeof nap_odds / sizeof *nap_odds)];
    }
    for (cpu_thread *thread = block->threads; thread < block->threads + launch->block_threads; thread++) {
        thread->site = NULL;
        thread->polls = 0;
        thread->polled = NULL;
        thread->in_cluster_barrier = false;
        coop__fiber_prepare(thread->fiber, run_thread);
    }
}

/* Clusters start in order, as on a GPU. False if there was no room, or none left. */
static bool admit_cluster(cpu_worker *worker)
{
    cpu_launch *launch = worker->launch;
    if (worker->cluster_count == worker->max_clusters) return false;
    coop_index id = launch->next_cluster;
    do {
        if (id == launch->clusters) return false;
    } while (!atomic_compare_exchange_weak(&launch->next_cluster, &id, id + 1));

    cpu_cluster *cluster = take_cluster(worker);
    if (!cluster) {
        coop__out_of_memory(launch);
        return false;
    }
    cluster->id = id;
    cluster->live_threads = cluster->pending = launch->cluster_blocks * launch->block_threads;
    for (uint32_t b = 0; b < launch->cluster_blocks; b++) start_block(worker, &cluster->blocks[b]);
    cluster->next = worker->clusters;
    worker->clusters = cluster;
    worker->cluster_count++;
    worker->progressed = true;
    if (launch->checker && !launch->checker->begin_cluster(launch, cluster)) coop__out_of_memory(launch);
    return true;
}

/* A spin that also changes memory looks like progress, so a long wait for a cluster to end admits another too. */
static void admit_clusters(cpu_worker *worker, uint64_t round)
{
    enum { ROUNDS_PER_ADMISSION = 256, MOST_SEEDED_CLUSTERS = 6 };
    coop_index wanted = 1;
    if (worker->shuffling) wanted += next_random(worker) % MOST_SEEDED_CLUSTERS;
    if (worker->idle_rounds || round % ROUNDS_PER_ADMISSION == 0) wanted = worker->cluster_count + 1;
    while (worker->cluster_count < wanted && admit_cluster(worker)) continue;
}

static void run_round(cpu_worker *worker)
{
    const cpu_launch *launch = worker->launch;
    cpu_block *blocks[worker->cluster_count * launch->cluster_blocks];
    uint32_t count = 0;
    for (cpu_cluster *cluster = worker->clusters; cluster; cluster = cluster->next)
        for (uint32_t b = launch->cluster_blocks; b--;) blocks[count++] = &cluster->blocks[b];
    for (uint32_t i = 0; i < count; i++) coop__wake_all(blocks[i], &blocks[i]->polling);

    /* The list has the newest block first, and the plain schedule starts from the oldest. */
    for (uint32_t i = 0, quiet = 0; quiet < count && launch->state != FAULTED; quiet++) {
        if (quiet == 0 && worker->shuffling) i = next_random(worker) % count;
        i = (i ? i : count) - 1;
        if (!blocks[i]->ready_warps) continue;
        coop__run_block(worker, blocks[i]);
        quiet = UINT32_MAX; /* start counting again */
    }
}

static bool has_open_meeting(const cpu_launch *launch, const cpu_cluster *cluster)
{
    for (uint32_t b = 0; b < launch->cluster_blocks; b++)
        for (uint32_t w = 0; w < launch->block_warps; w++)
            if (cluster->blocks[b].warps[w].meetings) return true;
    return cluster->meetings;
}

/* After a round, only a thread that polls can wake its cluster. */
static bool has_poller(const cpu_launch *launch, const cpu_cluster *cluster)
{
    for (uint32_t b = 0; b < launch->cluster_blocks; b++)
        if (cluster->blocks[b].polling.warps) return true;
    return false;
}

static void retire_clusters(cpu_worker *worker)
{
    cpu_launch *launch = worker->launch;
    for (cpu_cluster **link = &worker->clusters; *link && launch->state == RUNNING;) {
        cpu_cluster *cluster = *link;
        if (has_poller(launch, cluster)) {
            link = &cluster->next;
        } else if (cluster->live_threads || has_open_meeting(launch, cluster)) {
            if (coop__stop_launch(launch, HUNG)) launch->hung_cluster = cluster;
        } else {
            if (cluster->trace) launch->checker->drop_cluster(launch, cluster);
            *link = cluster->next;
            cluster->next = worker->spare_clusters;
            worker->spare_clusters = cluster;
            worker->cluster_count--;
        }
    }
}

void coop__work(cpu_worker *worker)
{
    cpu_launch *launch = worker->launch;
    signal_scope *signals = coop__catch_signals();
    if (!signals) coop__out_of_memory(launch);
    coop__begin_layout(worker);
    for (uint64_t round = 1; launch->state == RUNNING; round++) {
        admit_clusters(worker, round);
        if (!worker->clusters) break;
        run_round(worker);
        retire_clusters(worker);
        coop__watch_for_stall(worker);
    }
    worker->stuck_in = WORKER_DONE;
    if (signals) coop__release_signals(signals);
}

/* What the blocks of a cluster do together. */
#include "checker.h"
#include "scheduler.h"

static void count_arrival(cpu_thread *self)
{
    cpu_cluster *cluster = self->block->cluster;
    if (--cluster->pending) return;
    TRACE(self, cluster_end_phase(self));
    cluster->phase++;
    cluster->pending = cluster->live_threads;
    for (uint32_t b = 0; b < launch_of(self)->cluster_blocks; b++)
        coop__wake_all(&cluster->blocks[b], &cluster->blocks[b].in_cluster_wait);
}

static void arrive(cpu_thread *self, bool relaxed)
{
    maybe_delay(self);
    if (self->in_cluster_barrier)
        coop__raise(self, "mismatch", "the thread arrives at its cluster's barrier again, without having waited");
    TRACE(self, cluster_arrive(self, relaxed));
    self->in_cluster_barrier = true;
    self->cluster_phase = self->block->cluster->phase;
    count_arrival(self);
}

void coop__cluster_arrive(void) { arrive(coop__current, false); }

void coop__cluster_arrive_relaxed(void) { arrive(coop__current, true); }

void coop__cluster_wait(void)
{
    cpu_thread *self = coop__current;
    if (!self->in_cluster_barrier)
        coop__raise(self, "mismatch", "the thread waits at its cluster's barrier without having arrived");
    if (self->cluster_phase == self->block->cluster->phase) coop__wait_in(self, &self->block->in_cluster_wait);
    self->in_cluster_barrier = false;
    TRACE(self, cluster_wait(self));
    maybe_delay(self);
}

void coop__leave_cluster_barrier(cpu_thread *self)
{
    cpu_cluster *cluster = self->block->cluster;
    cluster->live_threads--;
    if (!self->in_cluster_barrier || self->cluster_phase != cluster->phase) count_arrival(self);
}

cpu_block *coop__peer(cpu_thread *self, uint32_t rank)
{
    uint32_t blocks = launch_of(self)->cluster_blocks;
    if (rank >= blocks) coop__raise(self, "bad-rank", "there is no block %u in a cluster of %u", rank, blocks);
    return &self->block->cluster->blocks[rank];
}

void *coop__cluster_map(const void *shared, coop__u32 block)
{
    cpu_thread *self = coop__current;
    char *mapped =
        coop__peer(self, block)->shared + coop__shared_offset(self, shared, 0, "the pointer to map to another block");
    TRACE(self, map(self, mapped));
    return mapped;
}

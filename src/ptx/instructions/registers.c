/* The special registers. */
#include "ptx/thread.h"

/* Those up to CLUSTER_NCTAID have three axes. A register's index is three times its place here, plus the axis. */
/* clang-format off */
#define SPECIAL_REGISTERS(X)                                                                                           \
    X(tid) X(ntid) X(ctaid) X(nctaid) X(clusterid) X(nclusterid) X(cluster_ctaid) X(cluster_nctaid)                    \
    X(cluster_ctarank) X(cluster_nctarank) X(is_explicit_cluster) X(laneid) X(warpid) X(nwarpid) X(smid) X(nsmid)      \
    X(gridid) X(lanemask_eq) X(lanemask_lt) X(lanemask_le) X(lanemask_gt) X(lanemask_ge) X(clock) X(clock64)           \
    X(clock_hi) X(globaltimer) X(globaltimer_lo) X(globaltimer_hi) X(dynamic_smem_size) X(total_smem_size)             \
    X(envreg1) X(envreg2) X(reserved_smem_offset_1)
/* clang-format on */

#define REGISTER_NAME(name) SPECIAL_##name,
#define REGISTER_TEXT(name) "%" #name,
enum { SPECIAL_REGISTERS(REGISTER_NAME) UNMODELLED };

int coop__ptx_special_register(const char *name, size_t length)
{
    static const char *const names[] = {SPECIAL_REGISTERS(REGISTER_TEXT)};
    static const char *const unmodelled[] = {"%envreg", "%pm", "%reserved_smem_offset_", "%aggr_smem_size",
                                             "%current_graph_exec"};
    bool has_axis = length > 2 && name[length - 2] == '.' && name[length - 1] >= 'x' && name[length - 1] <= 'z';
    for (int i = 0; i < UNMODELLED; i++) {
        if (!spells(name, has_axis ? length - 2 : length, names[i])) continue;
        if (has_axis != (i <= SPECIAL_cluster_nctaid)) return 3 * UNMODELLED;
        return 3 * i + (has_axis ? name[length - 1] - 'x' : 0);
    }
    for (size_t i = 0; i < sizeof unmodelled / sizeof *unmodelled; i++)
        if (length >= strlen(unmodelled[i]) && memcmp(name, unmodelled[i], strlen(unmodelled[i])) == 0)
            return 3 * UNMODELLED;
    return -1;
}

bool coop__ptx_can_read(uint32_t special) { return special < 3 * UNMODELLED; }

/* Time passes only by being read, so that a run repeats exactly, and a loop that waits for a second soon ends. */
static uint64_t read_clock(void)
{
    enum { TICKS_PER_READ = 1024 };
    static _Atomic uint64_t ticks;
    return ticks += TICKS_PER_READ;
}

static uint32_t reserved_shared(ptx_thread *t)
{
    static const coop__shared_site site = {"", 0, "the reserved shared memory", RESERVED_SHARED_BYTES, true};
    if (!t->block->reserved) t->block->reserved = coop__shared(&site);
    return shared_address(t->self->block, t->block->reserved);
}

static uint64_t read_rare(ptx_thread *t, uint32_t which)
{
    const cpu_thread *self = t->self;
    const cpu_launch *launch = launch_of(self);
    switch (which) {
    case SPECIAL_cluster_ctarank: return self->block->rank;
    case SPECIAL_cluster_nctarank: return launch->cluster_blocks;
    case SPECIAL_is_explicit_cluster: return launch->cluster_blocks > 1;
    case SPECIAL_nwarpid: return THREADS_PER_MULTIPROCESSOR / COOP_WARP_SIZE;
    case SPECIAL_smid: return (uint64_t)self->block->id % run_of(t)->multiprocessors;
    case SPECIAL_nsmid: return run_of(t)->multiprocessors;
    case SPECIAL_gridid: return run_of(t)->serial;
    case SPECIAL_clock_hi:
    case SPECIAL_globaltimer_hi: return read_clock() >> 32;
    case SPECIAL_dynamic_smem_size: return launch->config->shared_bytes;
    case SPECIAL_total_smem_size: return launch->config->shared_bytes + run_of(t)->kernel->shared_bytes;
    case SPECIAL_envreg1: return (uintptr_t)launch->config->workspace >> 32;
    case SPECIAL_envreg2: return (uint32_t)(uintptr_t)launch->config->workspace;
    case SPECIAL_reserved_smem_offset_1: return reserved_shared(t);
    default: return read_clock();
    }
}

uint64_t coop__ptx_read(ptx_thread *t, uint32_t special)
{
    const cpu_thread *self = t->self;
    const coop__resolved_launch *config = launch_of(self)->config;
    uint32_t axis = special % 3, below = self->lane_bit - 1;
    switch (special / 3) {
    case SPECIAL_tid: return self->index[axis];
    case SPECIAL_ntid: return config->block[axis];
    case SPECIAL_ctaid: return self->block->index[axis];
    case SPECIAL_nctaid: return config->grid[axis];
    case SPECIAL_clusterid: return self->block->index[axis] / config->cluster[axis];
    case SPECIAL_nclusterid: return config->grid[axis] / config->cluster[axis];
    case SPECIAL_cluster_ctaid: return self->block->index[axis] % config->cluster[axis];
    case SPECIAL_cluster_nctaid: return config->cluster[axis];
    case SPECIAL_laneid: return lane_of(self);
    case SPECIAL_warpid: return self->warp->id;
    case SPECIAL_lanemask_eq: return self->lane_bit;
    case SPECIAL_lanemask_lt: return below;
    case SPECIAL_lanemask_le: return below | self->lane_bit;
    case SPECIAL_lanemask_gt: return ~(below | self->lane_bit);
    case SPECIAL_lanemask_ge: return ~below;
    default: return read_rare(t, special / 3);
    }
}

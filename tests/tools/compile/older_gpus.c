/* Reaches every instruction that sm_75 or sm_80 lacks, so that the code for those is seen to assemble without it. */
#include <coop/coop.h>

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC), cluster(COOP_DYNAMIC)) shape;

COOP_COOPERATIVE_KERNEL(older_gpus, shape, (float *, io), (coop_bf16 *, halves), (int, blocks))
{
    COOP_SHARED(float, staged, 256);
    coop_group block = coop_this_block(self), cluster = coop_this_cluster(self);
    coop_copy_async(block, staged, io, 256 * sizeof(float));
    coop_copy_wait(block);

    coop_token token = coop_arrive(block);
    float x = *coop_cluster_map(self, staged, 0), eight[8];
    coop_wait(block, token);
    coop_wait(block, coop_arrive(block));

    x = coop_reduce(cluster, x, COOP_MAX);
    coop_sync(cluster);
    coop_sync(coop_split(COOP_BLOCK, coop_this_grid(self), coop_group_by(blocks)));
    for (int i = 0; i < 8; i++) eight[i] = coop_atomic_add_explicit(io + i, x, COOP_ACQ_REL, COOP_CLUSTER);
    coop_store_vector(halves, coop_pack_bf16(eight));
}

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

typedef COOP_SHAPE(block(32), grid(1)) one_warp;

COOP_KERNEL(older_pipelines, one_warp, (float *, out), (const coop_f16 *, in))
{
    COOP_SHARED(coop_stage, state, 1);
    COOP_SHARED(coop_f16, tile, 2 * 256);
    coop_group warp = coop_this_warp(self);
    coop_pipeline pipe = coop_pipeline_start(warp, state, 1, COOP_BOTH);
    coop_pipeline_acquire(&pipe);
    coop_pipeline_copy(&pipe, warp, tile, in, 512);
    coop_pipeline_copy_rows(&pipe, warp, tile + 256, 32, in, 64, 32, 16, 9);
    coop_pipeline_commit(&pipe);
    coop_pipeline_wait(&pipe);

    coop_matrix_sum c = {{0}};
    coop_matrix_multiply_f16(warp, &c, coop_matrix_load(warp, tile, 16),
                             coop_matrix_load_transposed(warp, tile + 256, 16));
    coop_matrix_multiply_bf16(warp, &c, coop_matrix_to_bf16(c), coop_matrix_to_bf16(c));
    coop_store_vector(out + 4 * coop_lane_id(self), coop_pack_bf16(c.x));
}

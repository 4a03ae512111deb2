# Arguments that are swapped, or too narrow, do not compile. $1 is the host compiler.
. "$(dirname "$0")/../../support/harness.sh"

compile() {
    kernel 'float *p' "coop_group g = coop_this_warp(self); float x = *p; (void)g, (void)x; $1" >k.c
    "$COOPCC" --gpu-compiler=none --host-compiler="$compiler" -fsyntax-only k.c
}
compiler=$1

# rejects TEXT WRONG RIGHT
rejects() {
    refuses "$1" compile "$2"
    has k.c:6 output
    right="$right { $3 }"
}
right=

rejects 'a float stands' '*p = coop_reduce(g, COOP_MAX, x);' '*p = coop_reduce(g, x, COOP_MAX);'
rejects 'operator comes after' 'int n = 2; *p = (float)coop_inclusive_scan(g, COOP_MAX, n);' '*p = (float)coop_inclusive_scan(g, 2, COOP_MAX);'
rejects 'operator comes after' 'coop_reduce_n(g, p, COOP_MAX, 2);' 'coop_reduce_n(g, p, 2, COOP_MAX);'
rejects 'a float stands' '*p = (float)coop_broadcast(g, 0, x);' '*p = coop_broadcast(g, x, 0);'
rejects 'a float stands' '*p = (float)coop_shuffle_xor(g, 1, x);' '*p = coop_shuffle_xor(g, x, 1);'
rejects 'from 1 to 32' 'float xs[33]; coop_load_items(g, xs, 33, p, 9, 0);' 'float xs[32]; coop_load_items(g, xs, 32, p, 9, 0);'
rejects 'not of the items' 'int xs[1] = {0}; coop_store_items(g, p, xs, 1, 9);' 'const float xs[1] = {0}; coop_store_items(g, p, xs, 1, 9);'
rejects 'fewer elements' 'float xs[3] = {0}; coop_store_items(g, p, xs, 4, 9);' 'float xs[4] = {0}; coop_store_items(g, p, xs, 3, 9);'
rejects 'the carry is null' 'double c = 0; coop_inclusive_scan_items(g, &x, 1, COOP_SUM, &c);' 'coop_inclusive_scan_items(g, &x, 1, COOP_SUM, 0);'
rejects 'points to another type' 'int k = 1; coop_select_items(g, p, &x, &k, 1);' 'bool k = 1; coop_select_items(g, p, &x, &k, 1);'
rejects 'from 1 to 1024' 'int b = 0; coop_rank_items(g, &b, &b, 1, &b, 1025, p);' 'int b = 0; coop_rank_items(g, &b, &b, 1, &b, 1024, p);'
rejects 'order comes before' 'coop_fence(COOP_BLOCK, COOP_RELEASE);' 'coop_fence(COOP_RELEASE, COOP_BLOCK);'
rejects 'order comes before' 'coop_atomic_add_explicit(p, x, COOP_BLOCK, COOP_RELAXED);' 'coop_atomic_add_explicit(p, x, COOP_RELAXED, COOP_BLOCK);'
rejects coop_index 'int i = 0; coop_arg_max(g, &x, &i);' 'coop_index i = 0; coop_arg_max(g, &x, &i);'
rejects coop_index 'coop_top_k(g, p, 8, 2, p + 8, (int *)p);' 'coop_top_k(g, p, 8, 2, p + 8, (coop_index *)p);'
rejects "are structs" 'coop_fill(g, (coop_f16 *)p, 1.0f, 32);' 'coop_fill(g, (coop_f16 *)p, coop_f16_from_float(1), 32);'
rejects "are structs" 'coop_atomic_add((coop_bf16 *)p, x);' 'coop_atomic_add((coop_bf16 *)p, coop_bf16_from_float(x));'
rejects "are structs" 'coop_share_per_warp(g, x, (coop_f16 *)p);' 'coop_share_per_warp(g, x, p);'
rejects 'coop_f16 or coop_bf16' 'coop_matrix_load(g, p, 16);' 'coop_matrix_load(g, (const coop_bf16 *)p, 16);'
rejects 'pointer to coop_stage' 'coop_pipeline_start(g, p, 2, COOP_BOTH);' 'coop_pipeline_start(g, (coop_stage *)p, 2, COOP_BOTH);'
rejects '32 or 64 bits' 'coop_atomic_max((short *)p, 1);' 'coop_atomic_max((int *)p, 1);'
rejects 'points to another type' 'long sizes[] = {32}; coop_group_as_array(sizes, 1);' 'coop_group_as_array((int[]){16, 16}, 2);'
rejects 'points to another type' 'double d[8]; coop_unpack_f16(d, coop_load_vector(p));' 'float f[8]; coop_unpack_f16(f, coop_load_vector(p));'
rejects 'points to another type' 'coop_store_vector(p, coop_pack_bf16((coop_bf16 *)p));' 'coop_store_vector(p, coop_pack_bf16(p));'
rejects coop_index 'coop_device_select(p, (int *)p, p, 0, 0, COOP_F32, 0);' 'coop_device_select(p, (long *)p, p, 0, 0, COOP_F32, 0);'
rejects 'points to another type' 'coop_timer_stop(0, p);' 'coop_timer_stop(0, (double *)p);'
succeeds compile "$right"

/* The peer's side of check_speed.c. */
kernel void tree_sum(global float *sums, global const float *values)
{
    local float tile[256];
    int t = get_local_id(0);
    tile[t] = values[get_global_id(0)];
    for (int half_width = 128; half_width > 0; half_width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t < half_width) tile[t] += tile[t + half_width];
    }
    if (t == 0) sums[get_group_id(0)] = tile[0];
}

// One sum for each work-group; a second launch with one group adds those up.
kernel void reduce(global uint *sums, global const uint *values, uint n, local uint *partial) {
    uint lid = get_local_id(0), sum = 0;
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) sum += values[i];
    partial[lid] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = get_local_size(0) / 2; step > 0; step /= 2) {
        if (lid < step) partial[lid] += partial[lid + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lid == 0) sums[get_group_id(0)] = partial[0];
}

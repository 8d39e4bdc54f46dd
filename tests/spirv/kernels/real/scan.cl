// Exclusive prefix sums: within blocks of 256, then of the blocks' totals, which are added back.
#define BLOCK 256

kernel void scan_blocks(global uint *sums, global uint *totals, global const uint *values) {
    local uint tree[BLOCK];
    uint lid = get_local_id(0), base = get_group_id(0) * BLOCK;
    tree[lid] = values[base + lid];
    tree[lid + BLOCK / 2] = values[base + lid + BLOCK / 2];
    for (uint step = 1; step < BLOCK; step *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint right = (lid + 1) * step * 2 - 1;
        if (right < BLOCK) tree[right] += tree[right - step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid == 0) {
        totals[get_group_id(0)] = tree[BLOCK - 1];
        tree[BLOCK - 1] = 0;
    }
    for (uint step = BLOCK / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint right = (lid + 1) * step * 2 - 1;
        if (right < BLOCK) {
            uint left = tree[right - step];
            tree[right - step] = tree[right];
            tree[right] += left;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[base + lid] = tree[lid];
    sums[base + lid + BLOCK / 2] = tree[lid + BLOCK / 2];
}

kernel void add_offsets(global uint *sums, global const uint *offsets) {
    sums[get_global_id(0)] += offsets[get_global_id(0) / BLOCK];
}

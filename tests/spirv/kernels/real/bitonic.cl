// Sorts runs of twice the local size with a bitonic network.

kernel void bitonic(global uint *out, global const uint *in, local uint *keys) {
    uint me = get_local_id(0), size = get_local_size(0), start = get_group_id(0) * 2 * size;
    keys[me] = in[start + me];
    keys[me + size] = in[start + me + size];
    for (uint run = 2; run <= 2 * size; run *= 2) {
        for (uint gap = run / 2; gap > 0; gap /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint low = 2 * me - (me & (gap - 1)), a = keys[low], b = keys[low + gap];
            if ((a > b) == !(low & run)) {
                keys[low] = b;
                keys[low + gap] = a;
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[start + me] = keys[me];
    out[start + me + size] = keys[me + size];
}

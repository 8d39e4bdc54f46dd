// Counts bytes in local memory, then adds each group's counts to the result.
kernel void histogram(global uint *bins, global const uchar4 *bytes, uint quads) {
    local uint own[256];
    for (uint i = get_local_id(0); i < 256; i += get_local_size(0)) own[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t i = get_global_id(0); i < quads; i += get_global_size(0)) {
        uchar4 quad = bytes[i];
        atomic_inc(&own[quad.x]);
        atomic_inc(&own[quad.y]);
        atomic_inc(&own[quad.z]);
        atomic_inc(&own[quad.w]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < 256; i += get_local_size(0)) atomic_add(&bins[i], own[i]);
}

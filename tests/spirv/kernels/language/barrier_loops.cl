// Loops around barriers whose optimized form lets work-items part on their way to a shared block.
// reference oclgrind

// The loop's zero-trip guard leads to the same block as the last test of `inside`.
// launch diffuse 64/16 uint[64] uint[64] int=3
kernel void diffuse(global uint *out, global const uint *in, int steps) {
    local uint old[16], fresh[16];
    int me = LID;
    bool inside;
    old[me] = in[ID];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 1; step <= steps; step++) {
        inside = me >= step && me + step < 16;
        if (inside) fresh[me] = old[me - 1] * 3 + old[me + 1];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (step == steps) break;
        if (inside) old[me] = fresh[me];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (inside) out[ID] = fresh[me];
}

// The outer loop has no barrier of its own, and the inner one may be skipped.
// launch sort 64/16 uint[64] int=16
kernel void sort(global uint *data, int size) {
    local uint keys[16];
    int me = LID;
    keys[me] = data[ID];
    for (int run = 1; run <= size; run *= 2) {
        for (int gap = run / 2; gap > 0; gap /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint low = keys[me & ~gap], high = keys[me | gap];
            barrier(CLK_LOCAL_MEM_FENCE);
            keys[me] = !(me & gap) == !(me & run) ? min(low, high) : max(low, high);
        }
    }
    data[ID] = keys[me];
}

// Some work-items call a function that has a barrier, and none of them reaches it.
typedef struct { uint add, times; } Step;

NOINLINE uint shifted(local uint *cells, uint value, Step step, int shares) {
    if (!shares) return value + step.add;
    cells[LID] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = cells[(LID + 1) % 16] * step.times;
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

// launch calls 64/16 uint[128] uint[128] int=0
kernel void calls(global uint *out, global const uint *in, int zero) {
    local uint cells[16];
    Step step = {IN(1), 3};
    if (IN(0) % 3) OUT(0) = shifted(cells, IN(0), step, zero);
    OUT(1) = shifted(cells, IN(0), step, zero + 1);
}

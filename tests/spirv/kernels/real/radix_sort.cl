// One stable pass of a radix sort over four bits. Each work-item owns a run of keys.
#define DIGITS 16
#define DIGIT(key) ((key) >> shift & (DIGITS - 1))

kernel void count(global uint *counts, global const uint *keys, uint run, uint shift) {
    uint id = get_global_id(0), seen[DIGITS] = {0};
    for (uint i = 0; i < run; i++) seen[DIGIT(keys[id * run + i])]++;
    for (uint d = 0; d < DIGITS; d++) counts[d * get_global_size(0) + id] = seen[d];
}

// Turns `each` counts for each work-item of one group into exclusive prefix sums.
kernel void offsets(global uint *counts, uint each, local uint *totals) {
    uint id = get_local_id(0), sum = 0;
    counts += id * each;
    for (uint i = 0; i < each; i++) sum += counts[i];
    totals[id] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum = 0;
    for (uint i = 0; i < id; i++) sum += totals[i];
    for (uint i = 0; i < each; i++) {
        uint here = counts[i];
        counts[i] = sum;
        sum += here;
    }
}

kernel void scatter(global uint *sorted, global const uint *keys, global const uint *counts, uint run, uint shift) {
    uint id = get_global_id(0), next[DIGITS];
    for (uint d = 0; d < DIGITS; d++) next[d] = counts[d * get_global_size(0) + id];
    for (uint i = 0; i < run; i++) {
        uint key = keys[id * run + i];
        sorted[next[DIGIT(key)]++] = key;
    }
}

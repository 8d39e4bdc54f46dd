// Several steps of heat diffusion on a tile in local memory. With each step, the part of the tile
// that is still exact shrinks by one cell on every side.
#define SIDE 16

kernel void stencil(global float *out, global const float *in, int width, int steps) {
    local float now[SIDE][SIDE], next[SIDE][SIDE];
    int i = get_local_id(0), j = get_local_id(1), inner = SIDE - 2 * steps;
    int x = get_group_id(0) * inner - steps + i, y = get_group_id(1) * inner - steps + j;
    bool exists = x >= 0 && x < width && y >= 0 && y < width, exact;
    now[j][i] = exists ? in[y * width + x] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 1; step <= steps; step++) {
        exact = false;
        if (exists && i >= step && i < SIDE - step && j >= step && j < SIDE - step) {
            exact = true;
            next[j][i] = 0.5f * now[j][i] + 0.125f * (now[j - 1][i] + now[j + 1][i] + now[j][i - 1] + now[j][i + 1]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (step == steps) break;
        if (exact) now[j][i] = next[j][i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (exact) out[y * width + x] = next[j][i];
}

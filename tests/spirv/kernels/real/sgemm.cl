// C = A B for square row-major matrices whose side is a multiple of 32. A group of 8 by 8
// work-items computes a tile of 32 by 32.
#define TILE 32
#define EACH 4

__attribute__((reqd_work_group_size(8, 8, 1)))
kernel void sgemm(global float *restrict c, global const float *restrict a, global const float *restrict b, int n) {
    local float ta[TILE][TILE + 1], tb[TILE][TILE + 1];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_group_id(0) * TILE + x, row = get_group_id(1) * TILE + y;
    float sum[EACH][EACH] = {{0}};
    for (int t = 0; t < n; t += TILE) {
        for (int i = 0; i < EACH; i++)
            for (int j = 0; j < EACH; j++) {
                ta[y + 8 * i][x + 8 * j] = a[(row + 8 * i) * n + t + x + 8 * j];
                tb[y + 8 * i][x + 8 * j] = b[(t + y + 8 * i) * n + column + 8 * j];
            }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            for (int i = 0; i < EACH; i++)
                for (int j = 0; j < EACH; j++)
                    sum[i][j] += ta[y + 8 * i][k] * tb[k][x + 8 * j];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < EACH; i++)
        for (int j = 0; j < EACH; j++)
            c[(row + 8 * i) * n + column + 8 * j] = sum[i][j];
}

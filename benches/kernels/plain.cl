// Kernels as they are first written, with no tiles and no local memory.

kernel void jacobi(global float *out, global const float *in, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1), at = y * width + x;
    if (x > 0 && y > 0 && x < width - 1 && y < height - 1)
        out[at] = 0.25f * (in[at - 1] + in[at + 1] + in[at - width] + in[at + width]);
}

kernel void gemm(global float *c, global const float *a, global const float *b, int n) {
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

// A matrix in compressed rows times a vector. No launch of it can be proved.
kernel void sparse(global float *y, global const int *starts, global const int *columns,
                   global const float *values, global const float *x, int rows) {
    int row = get_global_id(0);
    if (row >= rows) return;
    float sum = 0;
    for (int at = starts[row]; at < starts[row + 1]; at++) sum += values[at] * x[columns[at]];
    y[row] = sum;
}

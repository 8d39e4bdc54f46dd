#include <body.h>

kernel void affine(global float* x, float scale, float shift)
{
    x[get_global_id(0)] = x[get_global_id(0)] * scale + shift;
}

kernel void push(global body_t* bodies, float3 by)
{
    bodies[get_global_id(0)].position += by;
}

kernel __attribute__((reqd_work_group_size(TILE, 1, 1)))
void reverse(global int* x, local int* tile)
{
    tile[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = tile[TILE - 1 - get_local_id(0)];
}

kernel void group_sizes(global uint* sizes)
{
    sizes[get_global_id(0)] = get_local_size(0);
}

kernel void copy_words(global const void* from, global float* to)
{
    ((global uint*)to)[get_global_id(0)] = ((global const uint*)from)[get_global_id(0)];
}

kernel void nothing() {}

#define FIVE(p) int p##0, int p##1, int p##2, int p##3, int p##4

kernel void many(FIVE(a), FIVE(b), FIVE(c), FIVE(d), FIVE(e), global int* out)
{
    *out = a0 - e4;
}

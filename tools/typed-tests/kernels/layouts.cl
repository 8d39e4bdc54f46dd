#include <body.h>

enum sign { MINUS = -1, PLUS = 1 };

typedef struct __attribute__((packed)) {
    uchar tag;
    uint value;
} Packed;

struct __attribute__((aligned(64))) Mixed {
    bool flag;
    body_t body;
    Packed packed[2];
    short grid[2][3];
    enum sign sign;
    union { uint bits; float number; } either;
    struct { long inner; };
    ushort2 pair;
    uchar tail[40];
};

kernel void describe(global struct Mixed* all)
{
    global struct Mixed* m = &all[1];
    m->flag = true;
    m->body.mass = 2;
    m->body.position = (float3)(3, 4, 5);
    m->body.charge = -6;
    m->packed[1].tag = 7;
    m->packed[1].value = 8;
    m->grid[1][0] = -9;
    m->sign = MINUS;
    m->either.bits = 0x0a0a0a0a;
    m->inner = -11;
    m->pair = (ushort2)(12, 13);
    m->tail[39] = sizeof(struct Mixed);
}

kernel void weigh(body_t body, Packed packed, global float* out)
{
    *out = body.mass + body.position.z + body.charge + packed.value;
}

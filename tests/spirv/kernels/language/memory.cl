// Pointers, arrays, program-scope constants and accesses through another type.

typedef struct { uchar key; ulong value; short2 pair; char text[3]; } Entry;
constant Entry table[3] = {{1, 1UL << 40, (short2)(-1, 2), "ab"}, {2}, {255, ULONG_MAX, (short2)(3), {1, 2, 3}}};
constant uint grid[2][3][2] = {{{1, 2}, {3, 4}, {5, 6}}, {{7, 8}}};
constant uint sparse[100] = {1, 2, 3};
constant uint zeros[40] = {0};
constant uint scalar = 77;
constant float3 corners[2] = {(float3)(1, 2, 3), (float3)(-4, 5, 6)};
constant char text[] = "quote\" slash\\ ??/ \xff\n*/";
constant union { uchar c; uint w; } narrowed[2] = {{.w = 0x01020304}, {.w = 5}};

CASE(constants) {
    constant Entry *e = &table[ID % 3];
    constant uint inner[4] = {9, 8, 7, 6};
    const uint own[5] = {11, 22, 33, 44, 55};
    Entry copy = *e;
    OUT(0) = e->key + e->pair.x + copy.text[ID / 4 % 3]; OUT64(1, copy.value);
    OUT(3) = grid[ID & 1][ID % 3][ID >> 1 & 1]; OUT(4) = sparse[IN(0) % 100] + zeros[IN(1) % 40];
    OUT(5) = *(ID & 1 ? &scalar : &sparse[2]); OUT(6) = as_uint(corners[ID & 1].z);
    OUT(7) = text[ID % sizeof text]; OUT(8) = "literal"[ID % 8]; OUT(9) = inner[ID % 4] + own[ID % 5];
    OUT(10) = ((constant uchar *)grid)[ID % 48]; OUT4(11, vload4(ID % 3, &grid[0][0][0]));
    OUT(15) = narrowed[ID & 1].c;
}

CASE(punning) {
    // Each access must see the one before it, whatever their types.
    union { ulong l[2]; uint w[4]; ushort s[8]; float f[4]; uint4 v; } u;
    u.v = IN4(0); u.s[IN(4) % 8] = 1; u.f[IN(5) % 4] = 2.0f; u.l[IN(6) % 2] += 3;
    OUT4(0, u.v);
    typedef ushort __attribute__((may_alias)) Short;
    typedef float __attribute__((may_alias)) Float;
    global uint *word = &OUT(4);
    *word = IN(0); ((global Short *)word)[IN(1) & 1] = 5; OUT(5) = *word;
    *(global Float *)(word + (IN(2) >> 31) * 128) = 1.5f; OUT(7) = *word;
    uchar bytes[16] __attribute__((aligned(16)));
    for (int i = 0; i < 16; i++) bytes[i] = IN(i);
    OUT4(8, vload4(0, (uint *)bytes));
    OUT(12) = (size_t)bytes % 16;
    OUT(13) = as_uint(vload4(0, (global const uchar *)in + ID));
}

CASE(pointers) {
    global const uint *a = in + IN(0) % 900, *b = in + IN(1) % 900, *none = IN(2) & 1 ? a : 0;
    OUT(0) = a - b; OUT(1) = (a < b) + 2 * (a == b) + 4 * (a >= b); OUT(2) = none ? *none : 5;
    OUT(3) = *(global const uint *)((uintptr_t)a + 8); OUT(4) = (in + 1000)[-(int)(IN(3) % 900)];
    uint x = 1, y = 2, *p = &x, *q = &y, **r = IN(4) & 1 ? &p : &q;
    **r += 10; *r = &x; *q *= 3;
    OUT(5) = x * 100 + y;
    uint cube[3][4][2], (*row)[2] = cube[IN(5) % 3];
    for (uint i = 0; i < 24; i++) cube[i / 8][i / 2 % 4][i % 2] = i * ID;
    OUT(6) = row[IN(6) % 4][1];
    volatile uint kept = IN(7);
    kept += 2; *(volatile global uint *)&OUT(7) = kept;
    global const void *opaque = a;
    OUT(8) = *((global const uchar *)opaque + 1);
    bool flags[4] = {IN(0) & 1, true, false, IN(1) & 2};
    OUT(9) = flags[IN(2) % 4];
}

CASE(fills) {
    uint a[20] = {0}, b[20];
    uchar c[24];
    for (int i = 0; i < 20; i++) b[i] = 0xffffffff;
    for (int i = 0; i < 24; i++) c[i] = 0x5a;
    a[IN(0) % 20] = 1; b[IN(1) % 20] = 2; c[IN(2) % 24] = 3;
    __builtin_memcpy(c + 1, &IN(3), 3);
    __builtin_memcpy(b, a + 2, IN(4) % 8 * 4);
    __builtin_memmove(a + 1, a, 40);
    for (int i = 0; i < 20; i++) { OUT(i) = a[i]; OUT(20 + i) = b[i]; OUT(40 + i) = c[i]; }
}

kernel void arguments(global uint *restrict out, constant uint *fixed, local ushort4 *scratch, char a, ushort b,
                      long c, float d, uchar2 e, short3 f, float4 g, int8 h, ulong16 i) {
    scratch[LID] = (ushort4)(b + LID);
    barrier(CLK_LOCAL_MEM_FENCE);
    OUT(0) = fixed[ID] + scratch[15 - LID].z; OUT(1) = a; OUT64(2, c); OUT(4) = as_uint(d); OUT(5) = e.y;
    OUT(6) = f.z; OUT4(7, g); OUT4(11, h.odd); OUT64(15, i.sd);
}
// launch arguments 64/16 uint[1088] uint[64] local[128] char=-7 ushort=65535 long=-5 float=2.5 uchar2 short3 float4:plain int8 ulong16

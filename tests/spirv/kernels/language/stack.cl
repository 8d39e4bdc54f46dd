// Private and local variables: large, aligned, overlapping in time, and reached from outside in.

NOINLINE void fill(uint *p, int n, uint seed) { for (int i = 0; i < n; i++) p[i] = seed + i; }
NOINLINE uint aligned_frame(uint x) {
    volatile uint words[8] __attribute__((aligned(128)));
    words[x % 8] = x;
    return words[x % 8] + (uint)((size_t)words % 128);
}

CASE(frames) {
    uint large[300];
    fill(large, 300, IN(0));
    OUT(0) = large[IN(1) % 300] + aligned_frame(IN(2));
    { uint first[5]; fill(first, 5, 1); OUT(1) = first[ID % 5]; }
    { uint second[7]; fill(second, 7, 2); OUT(2) = second[ID % 7]; }
    for (int round = 0; round < 3; round++) { uint each[4] = {1}; each[(ID + round) % 4] += 2; OUT(3 + round) = each[0]; }
    uint *end = large + 300;
    OUT(6) = end[-1 - (int)(ID % 9)];
    volatile char chars[5]; volatile short shorts[3]; volatile long longs[2]; volatile float4 quad = INF(3);
    for (int i = 0; i < 5; i++) { chars[i] = IN(i); shorts[i % 3] = IN(i); longs[i % 2] = IN64(i); }
    quad.y = 2;
    OUT(7) = chars[ID % 5] + shorts[ID % 3] + (uint)(longs[ID % 2] >> 9) + (int)(quad.x + quad.y);
    volatile struct { char a; int b[2]; } record = {1, {2, 3}};
    record.b[ID & 1] = 5;
    OUT(8) = record.b[0] + record.a;
}

CASE(uninitialised) {
    uint maybe, some[4];
    uint4 partly;
    if (IN(0) & 1) maybe = IN(1);
    partly.xz = (uint2)(IN(2), IN(3)); some[ID % 4] = 3;
    for (uint i = 0; i < 1 + IN(4) % 3; i++) partly.w = i;
    OUT(0) = IN(0) & 1 ? maybe : 0; OUT4(1, partly.xzwx); OUT(5) = some[ID % 4];
}

CASE(shared_variables) {
    local char first;
    local long second[3];
    local bool done;
    local uint *local cursor;
    local uint words[16] __attribute__((aligned(64)));
    volatile local float4 quad;
    words[LID] = IN(0);
    if (LID == 0) { first = 3; second[2] = -4; done = true; cursor = &words[5]; quad = (float4)(1, 2, 3, 4); }
    barrier(CLK_LOCAL_MEM_FENCE);
    OUT(0) = first + second[2] + done + (int)quad.z; OUT(1) = cursor[(int)(LID % 8) - 5];
    OUT(2) = ((local ushort *)words)[3] + ((local uchar *)&words[2])[LID]; OUT(3) = &words[LID] - cursor;
    OUT(4) = (size_t)words % 64 + (cursor == &words[LID]) + 2 * (cursor != 0);
    OUT4(5, *(local uint4 *)&words[4]);
}

CASE(same_names) {
    local ushort words[4][4];
    words[LID / 4][LID % 4] = IN(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    OUT(0) = words[LID % 4][LID / 4];
}

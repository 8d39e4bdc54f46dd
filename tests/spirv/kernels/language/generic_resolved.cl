// Generic pointers whose address space can be worked out, which need nothing of a device.
// options -cl-std=CL2.0

typedef struct { uint a; ushort b[2]; } Pair;
NOINLINE uint add(uint *to, const uint *from) { return *to += *from; }
NOINLINE void copy(Pair *to, const Pair *from) { *to = *from; }

CASE(generic_resolved) {
    uint own = IN(0), list[4] = {1, 2, 3, 4}, *p = list;
    OUT(0) = add(&own, &IN(1));
    for (uint n = IN(2) % 4; n; n--) *p++ += own;
    OUT(1) = *p + list[0];
    Pair pair;
    copy(&pair, (global const Pair *)in + ID);
    OUT(2) = pair.b[1];
    float whole;
    OUT(3) = as_uint(fract(INF(0) * 0.25f, &whole) + whole);
    vstore4(vload4(ID, in), ID, out + 256);
}

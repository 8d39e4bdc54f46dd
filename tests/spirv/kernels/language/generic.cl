// Generic pointers.
// options -cl-std=CL2.0

typedef struct { uint a; ushort b[2]; } Pair;
NOINLINE uint add(uint *to, const uint *from) { return *to += *from; }
NOINLINE void copy(Pair *to, const Pair *from) { *to = *from; }

CASE(generic_pointers) {
    local uint shared[16];
    uint own = IN(0);
    shared[LID] = IN(1); OUT(0) = IN(2);
    uint *any = IN(4) & 1 ? (uint *)&own : IN(5) & 1 ? (uint *)&shared[LID] : (uint *)&OUT(0);
    OUT(1) = add(any, &IN(3)); OUT(2) = own ^ shared[LID];
    OUT(4) = *(local uint *)(uint *)&shared[LID];
    Pair pair;
    copy(&pair, (global const Pair *)in + ID);
    OUT(5) = pair.b[1];
    float whole;
    OUT(6) = as_uint(fract(INF(0) * 0.25f, &whole) + whole);
    OUT4(7, vload4(ID, (const uint *)in));
}

// Calling conventions: many arguments, results in memory, and kernels as functions.

typedef struct { uchar a; int b; } Small;
typedef struct { int words[40]; } Large;
typedef struct { Small small; float3 point; char text[5]; } Outer;

NOINLINE uint many(char a, uchar b, short c, ushort d, int e, uint f, long g, ulong h, float i, bool j, char2 k,
                   short3 l, int4 m, long8 n, uchar16 o, Small p, global const uint *q, uint *r) {
    return a + b + c + d + (uint)e + f + (uint)g + (uint)h + (int)i + j + k.y + l.z + (uint)m.w + (uint)n.s7 + o.sf + p.a + *q + *r;
}
NOINLINE Large ramp(int step) { Large l; for (int i = 0; i < 40; i++) l.words[i] = i * step; return l; }
NOINLINE int change(Large l, int at) { l.words[at] += 1; return l.words[at] + l.words[39 - at]; }
NOINLINE int forward(Large l, int at) { return change(l, at) + change(l, at); }
NOINLINE Small pass(Small s) { return s; }
NOINLINE Small tail(Small s) { s.b++; return pass(s); }
NOINLINE Outer wrap(Small s, float f) { return (Outer){s, (float3)(f, 1, 2), "four"}; }
NOINLINE long3 triple(long x) { return (long3)(x, ~x, 3); }
NOINLINE bool negate(bool b) { return !b; }
NOINLINE constant char *word(int i) { return i ? "yes" : "no!"; }
NOINLINE local uint *shifted(local uint *p, int by) { return p + by; }
NOINLINE void rows(uint matrix[][3], int n) { for (int i = 0; i < n; i++) matrix[i][i] = i; }
__attribute__((const)) uint square(uint x) { return x * x; }
__attribute__((pure)) uint peek(global const uint *p) { return *p; }
static inline uint inlined(uint x) { return x + 3; }
uint declared_first(uint x);
uint never_called(uint x) { return x / 3; }

CASE(conventions) {
    local uint shared[17];
    uint own = IN(9), matrix[3][3] = {{9, 9, 9}, {8, 8}, {7}};
    Small s = {IN(0), IN(1) >> 2};
    OUT(0) = many(IN(0), IN(1), IN(2), IN(3), IN(4), IN(5), IN64(6), IN64(7), INF(8), IN(9), (char2)(1, -2),
                  (short3)(short)IN(1), as_int4(IN4(0)), (long8)(long)IN(2), as_uchar16(IN4(4)), s, in, &own);
    OUT(1) = forward(ramp(ID), IN(2) % 40) + ramp(3).words[ID % 40];
    OUT(2) = tail(tail(s)).b; OUT(3) = wrap(s, INF(3)).text[ID % 5] + (int)wrap(s, INF(3)).point.x;
    OUT64(4, triple(IN64(0)).y); OUT(6) = negate(negate(IN(0))); OUT(7) = word(ID & 1)[ID % 3];
    *shifted(shared + 1, LID) = ID;
    rows(matrix, ID % 4);
    OUT(8) = shared[LID + 1] + matrix[ID % 3][ID / 3 % 3];
    OUT(9) = declared_first(square(peek(&IN(0))) + inlined(ID));
}
uint declared_first(uint x) { return x ^ 5; }

kernel void inner(global uint *out, Small s, local uint *room) { room[LID] = s.a; OUT(0) = room[LID] + s.b; s.b = 0; }
kernel void middle(global uint *out, Small s, local uint *room) { inner(out, s, room); inner(out + 64, s, room); }
CASE(outer) {
    local uint room[16];
    middle(out, (Small){IN(0), IN(1) >> 1}, room);
}
// launch middle 64/16 uint[128] struct[8] local[64]

// Layout, copies and passing of structs and unions.

typedef struct { char a; int b; short c; } Plain;
typedef struct __attribute__((packed)) { char a; int b; short c; long d; } Packed;
typedef struct { char a; Packed p; uint3 v; Plain list[2]; uchar tail; } Nested;
typedef struct __attribute__((packed)) { char a; Plain inner; uint4 v; ushort w[3]; } PackedOuter;
typedef struct { char a; int b __attribute__((aligned(32))); char c; } Aligned;
typedef union { uint word; uchar bytes[4]; float real; struct { short lo, hi; } halves; } Word;
typedef union { char c; ulong2 v; uint w[5]; } Wide;
typedef struct Node { struct Node *next; uint value; } Node;
typedef struct { global const uint *from; local uint *via; uint *own; } Pointers;
typedef struct {} Empty;

CASE(layout) {
    global Packed *p = (global Packed *)out + ID;
    p->a = IN(0); p->b = IN(1); p->c = IN(2); p->d = IN64(3);
    global Nested *n = (global Nested *)(out + 256) + ID;
    n->a = 1; n->p = *p; n->v.y = IN(5); n->list[IN(6) & 1].c = IN(7); n->tail = 9;
    global PackedOuter *o = (global PackedOuter *)(out + 2048) + ID;
    o->inner.b = IN(8); o->v = IN4(9); o->w[IN(0) % 3] = IN(1);
    global Aligned *a = (global Aligned *)(out + 3072) + ID;
    a->b = ((global const Packed *)in)[ID].b; a->c = ((global const PackedOuter *)in)[ID].v.z;
}

NOINLINE Plain make(uint x) { Plain p = {x, x >> 3, x >> 9}; return p; }
NOINLINE uint spoil(Plain p) { p.b ^= p.a; p.c++; return p.b + (uint)p.c; }
NOINLINE Nested grow(Nested n, Packed p) { n.p = p; n.list[1] = n.list[0]; n.v += 1; return n; }
NOINLINE uint both(Plain byValue, Plain *same) { same->b = 5; return byValue.b; }
NOINLINE Word flip(Word w) { w.bytes[0] = ~w.bytes[3]; return w; }
NOINLINE uint ignore(Empty e, uint x) { return x + 1; }

CASE(by_value) {
    Plain p = make(IN(0));
    OUT(0) = spoil(p); OUT(1) = spoil(p); OUT(2) = p.b;
    Nested n = {1, {2, 3, 4, 5}, (uint3)(IN(1), 7, 8), {p, make(IN(2))}, 6};
    Packed q = {IN(3), IN(4), IN(5), IN64(6)};
    Nested m = grow(grow(n, n.p), q);
    OUT(3) = m.list[1].b; OUT(4) = n.list[1].b; OUT(5) = m.v.x; OUT64(6, m.p.d); OUT(8) = m.tail;
    OUT(9) = both(p, &p); OUT(10) = p.b;
    OUT(11) = (IN(0) & 1 ? p : n.list[1]).c;
    OUT(12) = flip((Word){IN(8)}).word;
    OUT(13) = ignore((Empty){}, IN(0));
}

CASE(unions) {
    Word w = {IN(0)};
    w.bytes[IN(1) & 3] = 7; OUT(0) = w.halves.hi;
    w.real = INF(2); w.halves.lo ^= 1; OUT(1) = w.word;
    Wide x = {0}, y;
    x.v = as_ulong2(IN4(0)); x.w[4] = 3; x.c = 1; y = x;
    OUT(2) = y.w[IN(4) % 5];
}

CASE(linked) {
    local uint shared[16];
    Node nodes[5], *head = 0;
    for (uint i = 0; i < 5; i++)
        if (IN(i) & 1) { nodes[i].next = head; nodes[i].value = IN(i + 5); head = &nodes[i]; }
    uint sum = 0;
    for (Node *n = head; n; n = n->next) sum = sum * 3 + n->value;
    Pointers sets[2] = {{&IN(0), shared + LID, &sum}, {&IN(1), shared + LID, &nodes[0].value}};
    nodes[0].value = 1;
    Pointers set = sets[IN(2) & 1];
    *set.via = *set.from; *set.own += *set.via;
    OUT(0) = sum; OUT(1) = nodes[0].value;
}

typedef struct { uint a[5]; uchar b[4]; } Dense;
CASE(copies) {
    local Dense shared[16];
    Dense zero = {0}, set = {{1, 2, 3, 4, 5}, "abc"}, own = ((global const Dense *)in)[ID];
    zero.a[IN(0) % 5] = 1; set.b[IN(1) % 4] = 2;
    shared[LID] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    global Dense *to = (global Dense *)out + ID * 4;
    to[0] = zero; to[1] = set; to[2] = shared[15 - LID]; to[3] = to[IN(2) % 3];
}

kernel void parameters(global uint *out, Plain p, char c, Packed q, Nested n, Word w, Aligned a) {
    OUT(0) = spoil(p); OUT(1) = c; OUT64(2, q.d); OUT(4) = q.b; OUT(5) = n.v.z; OUT(6) = n.p.c;
    OUT(7) = n.list[ID >> 1 & 1].b; OUT(8) = n.tail; OUT(9) = w.bytes[ID & 3]; OUT(10) = a.b ^ a.c;
}
// launch parameters 64/16 uint[704] struct[12] char=-3 struct[15] struct[64] struct[4] struct[64]

// Three modules that share functions, a constant and a struct, and reuse a private name.

typedef struct { char a; uint b[2]; } Pair;
extern constant uint shared_table[4];
uint scaled(uint x);
Pair swapped(Pair p);
static NOINLINE uint own(uint x) { return x + 1; }

CASE(linked) {
    Pair p = {1, {IN(0), IN(1)}};
    OUT(0) = scaled(own(IN(0))); OUT(1) = shared_table[ID % 4]; OUT(2) = swapped(p).b[0];
}

// module
constant uint shared_table[4] = {5, 6, 7, 8};
uint offset(void);
static NOINLINE uint own(uint x) { return x * 3; }
uint scaled(uint x) { return own(x) + offset(); }

// module
typedef struct { char a; uint b[2]; } Pair;
uint offset(void) { return get_global_id(0); }
Pair swapped(Pair p) { Pair q = {p.a, {p.b[1], p.b[0]}}; return q; }

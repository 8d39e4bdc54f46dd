// Names that a lowering might want for itself, or that mean something to a driver.

typedef struct { uint v1; } t1;
struct s0 { t1 m0; };
constant uint g1 = 3, v2[2] = {4, 5};
NOINLINE uint f1(uint v1) { return v1 + g1; }
NOINLINE uint memcpy(uint x) { return x + 1; }
NOINLINE uint sinf(uint x) { return x + 2; }
NOINLINE uint _leading(uint x) { return x + 3; }
NOINLINE uint class(uint new) { return new + 4; }
NOINLINE uint dollar$sign(uint café) { return café + 5; }
NOINLINE __attribute__((overloadable)) uint twice(uint x) { return x * 2; }
NOINLINE __attribute__((overloadable)) uint twice(t1 x) { return x.v1 * 3; }

CASE(test) {
    uint get_local_size = IN(0), min = IN(1), entry = 2;
    struct s0 s = {{IN(2)}};
    { struct s0 { char other; } inner = {1}; entry += inner.other; }
    OUT(0) = f1(memcpy(sinf(_leading(class(dollar$sign(get_local_size + min + entry))))));
    OUT(1) = twice(s.m0) + twice(v2[ID & 1]);
}
CASE(v10) { OUT(0) = 1; }
CASE(add) { OUT(0) = 2; }
CASE(_kernel) { OUT(0) = 3; }
CASE(Test) { OUT(0) = 4; }
CASE(test_1) { OUT(0) = 5; }

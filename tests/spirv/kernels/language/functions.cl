// Small functions of many kinds.

NOINLINE bool odd(uint x, bool flip) { return (x & 1) != flip; }
NOINLINE char narrow(short a, uchar b) { return (char)(a - b); }
NOINLINE void bump(uint *p, uint by) { if (by & 1) return; *p += by; }
NOINLINE float3 spin(float3 v) { return v.zxy; }
NOINLINE global const uint *larger(global const uint *a, global const uint *b) { return *a > *b ? a : b; }
NOINLINE void nothing(void) {}
static inline __attribute__((always_inline)) uint twice(uint x) { return x * 2; }
__attribute__((overloadable)) uint kind(float x) { return 1; }
__attribute__((overloadable)) uint kind(uint2 x) { return x.y; }
kernel void callee(global uint *to, uint value) { to[get_global_id(0)] = value + get_local_id(0); }

CASE(calls) {
    uint sum = 1;
    nothing();
    OUT(0) = odd(IN(0), IN(1) > 5) && !odd(IN(2), false);
    OUT(1) = narrow((short)IN(0), (uchar)IN(1));
    bump(&sum, IN(2)); bump(&sum, IN(3));
    OUT(2) = twice(sum) + kind(1.0f) + kind((uint2)(1, IN(0)));
    OUT(3) = as_uint(spin(spin((float3)(INF(0), INF(1), INF(2)))).y);
    OUT(4) = larger(&IN(0), &IN(1)) - in;
    OUT(5) = (IN(0) & 1 && (bump(&sum, 2), IN(1) & 2)) || (bump(&sum, 4), IN(2) & 4) ? sum : ~sum;
    callee(out + 6 * 64, IN(7));
}
// launch callee 64/16 uint[64] uint=9

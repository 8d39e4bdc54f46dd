// Floating-point constants, contraction and comparisons.

constant float specials[] = {0.0f, -0.0f, INFINITY, -INFINITY, FLT_MAX, FLT_MIN, FLT_EPSILON, M_PI_F,
                             0x1p-149f, -0x1.fffffcp-127f, 0.1f, 16777217.0f, 1e-30f, 3e38f, -1.0f, __builtin_nanf("")};

CASE(literals) {
    OUT(0) = as_uint(specials[ID % 16]);
    OUT(1) = as_uint(ID & 1 ? -0.0f : INFINITY);
    OUT(2) = as_uint(ID & 1 ? as_float(0x7fc12345) : as_float(0xffc00001));
    OUT4(3, (float4)(0.1f, -INFINITY, 0x1p-126f, 1.0f / 3.0f) * (ID & 1 ? 1.0f : 2.0f));
    OUT(7) = as_uint(-INF(0) * 0.0f);
    OUT(8) = as_uint(0.0f - INF(1));
    OUT(9) = as_uint((float)(IN(0) > 5)) + (bool)INF(2);
    OUT(10) = as_uint((float)IN(0)) ^ as_uint((float)(int)IN(1)) ^ as_uint((float)IN64(2));
    OUT(11) = as_uint(__builtin_fabsf(INF(0)) + __builtin_floorf(INF(1) * 0.25f) + __builtin_copysignf(2.0f, INF(2)));
    OUT(12) = as_uint(__builtin_fminf(INF(0), INF(1)) * __builtin_fmaxf(INF(2), INF(3)));
}

CASE(unordered) {
    float a = specials[ID % 8 * 2 + 1], b = specials[ID / 8 * 2 + 1];
    OUT(0) = (a < b) | !(a < b) << 1 | (a >= b) << 2 | !(a >= b) << 3 | (a == b) << 4 | (a != b) << 5;
    OUT(1) = (a < b || a > b) | !(a < b || a > b) << 1 | (a != a) << 2 | (a == a && b == b) << 3;
    OUT(2) = as_uint(a < b ? a : b); OUT(3) = as_uint(!(a <= b) ? a : b);
}

// The product is inexact, so a fused multiply-add gives its error and not zero.
CASE(uncontracted) {
#pragma OPENCL FP_CONTRACT OFF
    float a = as_float(IN(0) >> 9 | 0x3f800001), b = as_float(IN(1) >> 9 | 0x3f800001);
    volatile float rounded = a * b;
    float c = rounded, d = as_float(as_uint(a) + IN(2) % 2);
    OUT(0) = as_uint(d * b - c);
    OUT4(1, (float4)(a, b, d, c) * (float4)(b, d, a, d) - c);
    OUT(5) = as_uint(fma(a, b, -c));
}

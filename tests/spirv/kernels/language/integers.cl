// Integer idioms that the optimizer rewrites into intrinsics, narrow types and flags.

CASE(idioms) {
    uint a = IN(0), b = IN(1), s = IN(2) & 31;
    ulong l = IN64(3), m = IN64(5);
    OUT(0) = a << s | a >> (-s & 31);
    OUT(1) = a << 7 | b >> 25;
    OUT(2) = a << 24 | (a & 0xff00) << 8 | (a >> 8 & 0xff00) | a >> 24;
    OUT(3) = (ushort)((ushort)a << 8 | (ushort)a >> 8);
    OUT(4) = a < b ? a : b;
    OUT(5) = (int)a > (int)b ? a : b;
    OUT(6) = (int)a < 0 ? -a : a;
    OUT(7) = (uint)((ulong)a * b >> 32);
    OUT(8) = (uint)((long)(int)a * (int)b >> 32);
    OUT(9) = (a + b < a) + 2 * (a - b > a);
    OUT64(10, l << 13 | l >> 51);
    OUT64(12, l * m + (l >> (m & 63)));
    OUT64(14, (long)l >> (m & 63));
    OUT(16) = __builtin_popcount(a) + (a ? __builtin_clz(a) : 32) * 64 + (b ? __builtin_ctz(b) : 32) * 4096;
    OUT(17) = (int)a / 7 + (int)a % 8 * 3u + a / 10 + a % 1000;
    OUT64(18, (long)l / -3 + l % 12345);
    OUT(20) = -(uint)(a == b) ^ (uint)(char)a ^ (uint)(short)b;
    OUT(21) = (int)(a << 5) >> 9;
    OUT(22) = a + 1 > a;
    OUT(23) = (int)(a + 1) > (int)a;
    OUT(24) = (int)(a * 2) / 2;
    OUT(25) = (a & (a - 1)) == 0;
}

CASE(narrow) {
    char c = IN(0), d = IN(1);
    uchar u = IN(2), v = IN(3);
    short s = IN(4);
    ushort w = IN(5), x = IN(6);
    OUT(0) = (char)(c * d); OUT(1) = (uchar)(u + v) >> 1; OUT(2) = (char)(c >> (v & 7));
    OUT(3) = (uchar)~u; OUT(4) = (char)-c; OUT(5) = (ushort)((uint)w * x) / 3;
    OUT(6) = d ? c / d : 0; OUT(7) = d ? s % d : 0; OUT(8) = v ? u / v + w % v : 0;
    OUT(9) = c < u; OUT(10) = (uchar)(u << (v & 7)) > 100; OUT(11) = (short)(s - w) < 0;
    OUT(12) = as_uint((float)c + (float)u + (float)s + (float)w);
    OUT(13) = as_uint((char4)(c, d, u, v) >> (char4)(u, v, c, d));
    OUT(14) = as_uint((ushort2)(w, x) * (ushort2)(x, s) << (ushort2)(s, c));
    uchar n = 0;
    for (uchar i = u; i != v; i++) n += i ^ n >> 1;
    OUT(15) = n;
    OUT(16) = in[512 + c] + in[256 + u];
    OUT64(17, (long)c * s); OUT64(19, (ulong)u << 56 | w);
}

CASE(limits) {
    OUT64(0, IN64(0) + LONG_MIN); OUT64(2, IN64(0) ^ ULONG_MAX); OUT64(4, (long)IN64(2) > LONG_MIN + 1);
    OUT(6) = (int)IN(0) == INT_MIN; OUT(7) = (char)IN(0) < -100; OUT(8) = (short)IN(1) >= SHRT_MIN + 1;
    OUT4(9, max(as_int4(IN4(0)), (int4)(INT_MIN, -1, 0, INT_MAX)));
    OUT(13) = sizeof(size_t) + sizeof(global int *) * 16 + vec_step(int3) * 256;
}

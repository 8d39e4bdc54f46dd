// Ordinary C that the optimizer turns into something else.

// Keeps the optimizer from narrowing a selector to a width that SPIR-V lacks.
NOINLINE uint hidden(uint x) { volatile uint kept = x; return kept; }

CASE(booleans) {
    bool a = IN(0) & 1, b = IN(1) > 100, c = INF(2) < 0, seen = false;
    OUT(0) = a ^ b; OUT(1) = a == c; OUT(2) = a > b; OUT(3) = -(int)(a && !c); OUT(4) = (a ? b : c) + (a | c);
    OUT(5) = as_uint((float)a - (float)-(int)b); OUT64(6, -(long)(a != b)); OUT(8) = (char)-(a <= c);
    for (uint i = 0; i < IN(3) % 6; i++) { seen |= IN(i) == 0; a = !a; }
    OUT(9) = seen + 2 * a;
    c++; b += IN(4); a *= IN(5);
    OUT(10) = c + 2 * b + 4 * a + 8 * (bool)(char)IN(6) + 16 * (bool)&IN(0);
    int4 m = as_int4(IN4(0)) > 0;
    OUT4(11, (m & 1) + (m ^ (IN4(4) == 1u))); OUT(15) = m[ID % 4]; OUT4(16, (int4)(a, b, -c, 0) != 0);
}

CASE(loops) {
    uint a[16], b[16], n = IN(0) % 16, x = IN(1), count = 0;
    for (int i = 0; i < 16; i++) a[i] = 0;
    for (int i = 0; i < 16; i++) b[i] = in[ID + i];
    for (uint i = 0; i < n; i++) a[i] = b[i];
    for (uint i = 0; i < n; i++) b[i] = b[i + 1];
    for (uint i = 0; i < n; i++) out[1024 + ID * 16 + i] = 0;
    while (x) { x &= x - 1; count++; }
    OUT(0) = a[IN(2) % 16] + b[IN(3) % 16]; OUT(1) = count;
    for (x = IN(4), count = 0; x; x >>= 1) count++;
    OUT(2) = count;
    global const uint *p = in + ID, *end = p + n;
    while (p != end && *p != 0) p++;
    OUT(3) = end - p;
    int i, j;
    for (i = 0, j = n; i < j; i++, j--) { uint t = b[i]; b[i] = b[j]; b[j] = t; }
    for (;;) { if (++i > 20) break; if (i & 1) continue; j += b[i % 16] & 7; }
    OUT(4) = j;
}

CASE(pieces) {
    global const uchar *bytes = (global const uchar *)&IN(0);
    global uchar *to = (global uchar *)&OUT(0);
    for (int i = 0; i < 4; i++) to[i] = IN(1) >> 8 * (3 - i);
    OUT(1) = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint)bytes[3] << 24;
    ((global ushort *)&OUT(2))[0] = IN(2) >> 16; ((global uchar *)&OUT(3))[2] = IN(2) >> 16;
    OUT(4) = as_uint((short2)((short)IN(3), (char)bytes[1]));
    OUT64(5, (long)(IN64(4) << 56) >> 56); OUT64(7, (long)(IN64(4) << 31) >> 47);
    struct { uchar r, g, b, a; } pixel = {bytes[3], bytes[2], 7, ID}, other;
    other = pixel; other.g++;
    __builtin_memcpy(&OUT(9), &other, 4);
    struct { float x, y; } p = {INF(0), INF(1)}, q = {1, 2}, r = ID & 1 ? p : q;
    OUT(10) = as_uint(r.x - r.y);
    int s = (short)IN(5) + (short)IN(6) / 3;
    OUT(11) = s < 0 ? 0 : s > 255 ? 255 : s;
    uint d = hidden(IN(7) | 1);
    OUT(12) = IN(8) / d + IN(8) % d;
}

CASE(tables) {
    switch (hidden(IN(0) % 9)) {
    case 0: OUT(0) = 10; break; case 1: OUT(0) = 21; break; case 2: OUT(0) = 3; break; case 3: OUT(0) = 77; break;
    case 5: OUT(0) = 1000; break; case 6: OUT(0) = 9; break; default: OUT(0) = 0;
    }
    uint c = hidden(IN(1) % 64);
    OUT(1) = c == 9 || c == 10 || c == 13 || c == 32;
    const float weights[] = {0.5f, 0.25f, -1, 8};
    const char name[] = "abcdefgh";
    const short grid[2][3] = {{1, -2, 3}, {-4, 5}};
    const int4 corners[2] = {(int4)(1, 2, 3, 4), (int4)(-1)};
    OUT(2) = as_uint(weights[c % 4]); OUT(3) = name[c % 9] == 'c'; OUT(4) = grid[c & 1][c % 3]; OUT4(5, corners[c & 1]);
}

// Loops, switches and jumps.

CASE(swaps) {
    uint a = IN(0), b = IN(1), c = IN(2), before = 0;
    for (uint n = IN(3) % 7; n; n--) { uint t = a; a = b; b = t; }
    OUT(0) = a; OUT(1) = b;
    for (uint n = IN(4) % 9; n; n--) { uint t = a; a = b; b = c; c = t; }
    OUT(2) = a; OUT(3) = b; OUT(4) = c;
    // The value from before the last round outlives the loop.
    do { before = a; a = a * 5 + 1; } while (a % 8 != 3);
    OUT(5) = before; OUT(6) = a;
    uint4 u = IN4(0), v = IN4(4);
    for (uint n = IN(8) % 5; n; n--) { uint4 t = u; u = v.yzwx; v = t; }
    OUT4(7, u); OUT4(11, v);
    global const uint *p = in + ID, *q = in + 64 + ID;
    for (uint n = IN(9) % 6; n; n--) { global const uint *t = p; p = q + 64; q = t; }
    OUT(15) = *p - *q;
}

// Hides the range of a selector, which the optimizer would narrow to a width that SPIR-V lacks.
NOINLINE uint below(uint x, uint n) { return x % n; }

CASE(switches) {
    uint r = 1;
    switch (below(IN(0), 9)) {
    case 0: r += 3;
    case 1: r *= IN(1); break;
    default: r = IN(2);
    case 4: case 5: r ^= 0x55; break;
    case 7: OUT(9) = 7; return;
    }
    OUT(0) = r;
    switch ((char)IN(1)) { case -128: r = IN(3); break; case -1: r = IN(4); break; case 127: r = 3; break; case 0: r = 4; }
    OUT(1) = r;
    switch ((short)IN(2)) { case -32768: r = IN(5); break; case -1: r = IN(6); break; case 1: r = 9; }
    OUT(2) = r;
    switch ((long)IN64(2)) { case -1: r = IN(7); break; case 0xffffffffL: r = IN(8); break; case LONG_MIN: r = 7; break; case 0: r = 8; }
    OUT(3) = r;
    switch ((int)IN(3)) { case INT_MIN: r = IN(9); break; case -2: r = 11; break; case INT_MAX: r = 12; }
    OUT(4) = r;
    switch (below(IN(4), 7)) { case 0: r = 17; break; case 1: r = 4; break; case 2: r = 99; break; case 3: r = 5; break; case 4: r = 1000; break; default: r = 0; }
    OUT(5) = r;
    for (uint i = 0; i < 12; i++) {
        switch (below(IN(i), 5)) { case 0: continue; case 1: r += i; break; case 2: if (r & 1) break; r++; continue; default: r *= 3; }
        r ^= i;
    }
    OUT(6) = r;
}

CASE(jumps) {
    uint n = IN(0) % 11, a = IN(1);
    // A loop with two entries.
    if (IN(2) & 1) goto second;
first:
    a = a * 3 + 1;
    if (n-- == 0) goto done;
second:
    a ^= a >> 3;
    if (n-- != 0) goto first;
done:
    OUT(0) = a;
    uint count = IN(3) % 13 + 1, rounds = (count + 2) / 3;
    switch (below(count, 3)) {
    case 0: do { a += IN(4);
    case 2: a *= 7;
    case 1: a ^= rounds; } while (--rounds);
    }
    OUT(1) = a;
    for (uint i = 0; i < 4; i++)
        for (uint j = 0; j < 4; j++) {
            if (IN(i * 4 + j) % 7 == 0) continue;
            if (IN(i * 4 + j) % 11 == 1) goto found;
            if (IN(j) % 13 == 2) break;
            a += i * j;
        }
    a = ~a;
found:
    OUT(2) = a;
}

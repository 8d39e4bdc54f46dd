// Hints to the optimizer.

CASE(hints) {
    uint a = 0;
#pragma unroll
    for (int i = 0; i < 8; i++) a = a * 3 + IN(i);
#pragma unroll 2
    for (uint i = 0; i < IN(0) % 9; i++) a = a * 5 + IN(i);
#pragma nounroll
    for (int i = 7; i >= 0; i--) a = a * 7 + IN(i);
    if (__builtin_expect(a & 1, 0)) a++;
    if (ID > 64) __builtin_unreachable();
    OUT(0) = a;
}

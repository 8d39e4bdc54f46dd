// Clang's own built-ins, which become LLVM intrinsics that llvm-spirv expands or renames.

CASE(bits) {
    uint a = IN(0), b = IN(1);
    ulong l = IN64(2);
    OUT(0) = __builtin_bswap32(a); OUT(1) = __builtin_bswap16(a); OUT64(2, __builtin_bswap64(l));
    OUT(4) = __builtin_rotateleft32(a, b); OUT(5) = __builtin_rotateright8(a, b); OUT64(6, __builtin_rotateright64(l, b));
    OUT(8) = __builtin_popcountl(l) + __builtin_parity(a) * 256 + __builtin_ffs(b) * 512;
    OUT(9) = l ? __builtin_clzl(l) + __builtin_ctzl(l) * 64 : 0; OUT(10) = __builtin_abs((int)a | 1);
    __builtin_assume(ID < 64);
    __builtin_nontemporal_store(__builtin_nontemporal_load(&IN(3)), &OUT(13));
    OUT(14) = __builtin_constant_p(a);
    OUT4(15, __builtin_shufflevector(IN4(0), IN4(4), 7, 0, 5, 2));
    OUT(19) = as_uint(__builtin_convertvector(IN4(0), uchar4));
    OUT(20) = a == 0 ? -1 : (int)clz(a); OUT(21) = (uchar)a ? clz((uchar)a) : 9;
}

CASE(reals) {
    float a = INF(0) * 0.25f, b = INF(1);
    OUT(0) = as_uint(__builtin_ceilf(a) + __builtin_truncf(a) * 64 + __builtin_rintf(a) * 4096);
    OUT(1) = as_uint(__builtin_roundf(a) + __builtin_nearbyintf(a) * 64); OUT(2) = as_uint(__builtin_fmaf(a, b, 0.1f));
    OUT(3) = as_uint(__builtin_fmodf(a, 3.0f));
    float c = as_float(IN(2));
    OUT(4) = __builtin_isnan(c) + 2 * __builtin_isinf(c) + 4 * __builtin_isfinite(c) + 8 * !!__builtin_signbit(c);
    OUT(5) = (int)rint(__builtin_sqrtf(b * b)) + (int)rint(__builtin_exp2f(ID % 8)) * 256;
}

CASE(memory) {
    local uchar shared[16][12];
    uchar own[40];
    __builtin_memset(own, 0, sizeof own);
    __builtin_memset(own + 1, IN(0), 7);
    __builtin_memset(own + 9, 0xab, IN(1) % 9);
    __builtin_memcpy(shared[LID], &IN(0), 4);
    __builtin_memset(shared[LID] + 4, 1, 8);
    __builtin_memcpy(own + 20, shared[LID], 12);
    __builtin_memmove(own + 21, own + 18, IN(2) % 12);
    __builtin_memcpy(out + ID * 16, own, 40);
    __builtin_memset(out + ID * 16 + 11, 0, 9);
}

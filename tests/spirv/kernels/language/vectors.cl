// Swizzles, masks, reinterpretation and lanes chosen at run time.

CASE(swizzles) {
    uint16 v = (uint16)(IN4(0), IN4(4), IN4(8), IN4(12));
    uint8 w = v.odd + v.hi;
    w.s70 = v.sfa; w.even.lo = w.s13; v.s048c = w.hi.wzyx;
    uint3 t = v.s0f7;
    t.zx += w.s26;
    OUT4(0, w.lo); OUT4(4, w.hi); OUT4(8, (uint4)(t, v.sc)); OUT4(12, v.lo.hi.xxyy);
    OUT(16) = v[IN(0) % 16];
    v[IN(1) % 16] = 5; t[IN(2) % 3] = 6;
    OUT4(17, v.even.odd + v.odd.even + v.even.even + v.odd.odd); OUT4(21, t.xyzx);
    uchar16 bytes = as_uchar16(IN4(0));
    bytes[ID % 16]++;
    OUT4(25, bytes.sfedcba9876543210);
}

CASE(masks) {
    int4 a = as_int4(IN4(0)), b = as_int4(IN4(4));
    float4 f = (float4)(INF(0), INF(1), INF(2), INF(3));
    OUT4(0, a < b); OUT4(4, a && b); OUT4(8, !a || b > 3); OUT4(12, a ? b : ~b);
    OUT4(16, f > 0.0f ? f : f * f); OUT4(20, (a < b) ^ (f < 1.0f));
    OUT(24) = any(a == b) + 2 * all(a != b) + 4 * any(as_char16(a) < (char)-100);
    OUT4(25, as_char16(a) >= as_char16(b)); OUT4(29, as_ushort8(a) > as_ushort8(b)); OUT4(33, as_long2(a) <= as_long2(b));
    OUT4(37, IN(8) & 1 ? a : b);
    int3 m = a.xyz > b.zyx;
    for (uint n = IN(9) % 4; n; n--) m = m.yzx && a.xyz != (int)n;
    OUT4(41, m.xyzz);
    OUT4(45, convert_float4(a > b));
    OUT(49) = as_uint(convert_char4(f != 3.0f));
}

CASE(reinterpret) {
    OUT(0) = as_uint(as_uchar4(IN(0)).wzyx); OUT(1) = as_short2(IN(1)).y;
    OUT64(2, as_ulong(as_ushort4(IN64(0)).yxwz)); OUT(4) = as_uchar8(IN64(2)).s5;
    OUT4(5, as_ulong2(IN4(0)) + 1); OUT(9) = as_ushort(as_char2((ushort)IN(0)).yx);
    OUT4(10, as_int3(IN4(4)).zyxx);
    OUT4(14, as_uint8(as_ulong4((uint8)(IN4(0), IN4(4))) >> 9).even);
    ulong16 wide = convert_ulong16(as_char16(IN4(0))) << 20;
    OUT4(18, wide.s3c + wide.sf0);
    uint4 v = IN4(0);
    v++; --v; v *= 3; v <<= IN4(4); v = -v;
    OUT4(22, v);
}

CASE(three_lanes) {
    uint3 own[3];
    local short3 shared[16];
    for (int i = 0; i < 3; i++) own[i] = vload3(ID + i, in);
    shared[LID] = convert_short3(own[IN(0) % 3]);
    barrier(CLK_LOCAL_MEM_FENCE);
    vstore3(convert_uint3(shared[15 - LID]) + ((global const uint3 *)in)[ID], ID, out);
    OUT(4) = ((uint *)own)[4 + IN(1) % 3] + sizeof own;
}

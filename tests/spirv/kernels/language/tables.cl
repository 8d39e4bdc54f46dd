// What an optimizer turns into a table in global memory, and values that drivers choose themselves.

CASE(switch_table) {
    uint value;
    switch (IN(0)) {
    case 0: value = 17; break;
    case 1: value = 4; break;
    case 2: value = 99; break;
    case 3: value = 1234; break;
    case 4: value = 8; break;
    case 5: value = 31; break;
    default: value = 5;
    }
    OUT(0) = value;
}

CASE(special_logarithms) {
    float4 x = (float4)(NAN, 0.0f, INFINITY, 8.0f) * (float)(IN(0) % 2 + 1);
    OUT(0) = ilogb(x.x) == FP_ILOGBNAN; OUT(1) = ilogb(x.y) == FP_ILOGB0;
    OUT4(2, ilogb(x) == (int4)(FP_ILOGBNAN, FP_ILOGB0, INT_MAX, 3));
}

CASE(top_bits) {
    int4 lanes = as_int4(IN4(0));
    OUT(0) = any(lanes); OUT(1) = all(lanes); OUT(2) = any(as_char16(lanes) & (char16)0x7f);
}

CASE(entry) {
    uint a = IN(1), kind = IN(0) % 3;
    OUT(0) = kind == 0 ? a * a : kind == 1 ? (a & 0xffff) * (a >> 16) : 0;
}

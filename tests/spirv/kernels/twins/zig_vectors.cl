CASE(entry) {
    uint4 b = IN4(0) * 4;
    OUT(0) = b.x ^ b.w; OUT(1) = max(max(b.x, b.y), max(b.z, b.w));
}

CASE(entry) {
    uint a = IN(0), b = IN(1);
    OUT(0) = a + b * 3; OUT(1) = a / (b | 1) + a % (b | 1); OUT(2) = (int)a >> b; OUT(3) = mul_hi(a, b);
    OUT(4) = (uchar)(a + b); OUT(5) = min(a, b) ^ max(a, 77u); OUT(6) = a + b < a; OUT(7) = a * 5 & 4095;
}

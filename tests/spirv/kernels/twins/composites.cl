CASE(run) {
    uint a = IN(0), b = IN(1), c = IN(2), d = IN(3);
    uint kept[2][3] = {{1, 2, 3}, {a, b, c}}, turned[2][3] = {{c, a, 9}, {a, b, c}};
    OUT(0) = a < b ? turned[c % 2][d % 3] : kept[c % 2][d % 3];
    OUT(1) = 0; OUT(2) = d; OUT(3) = a < b ? 4 : 5; OUT(6) = b;
    vstore8((uchar8)((uchar)a, as_uchar4(b), as_uchar2((ushort)c), (uchar)a), ID, (global uchar *)(out + 256));
}

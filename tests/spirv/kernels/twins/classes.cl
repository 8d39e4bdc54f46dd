CASE(members) {
    uint sum = 1, values[] = {IN(1), IN(3), IN(4), IN(0), IN(1), IN(2), IN(3), IN(5)};
    for (int k = 0; k < 8; k++) sum = sum * 3 + values[k];
    OUT(0) = sum; OUT(1) = IN(IN(6) % 3) * 2; OUT(2) = IN(4) & 1;
}

CASE(entry) {
    uint second = IN(0) % 2;
    OUT(0) = (uchar)(1 + (second ? 0 : IN(1)));
    OUT(1) = (4ul + (second ? IN(1) : 0) + IN(2)) >> 1;
}

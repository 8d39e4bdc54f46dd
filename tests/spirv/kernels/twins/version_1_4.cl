CASE(run) {
    uint a = IN(0), b = IN(1), d = IN(3);
    bool less = a < d;
    OUT(0) = d; OUT(1) = less ? b : d; OUT(2) = less ? 1 : 2; OUT(3) = less ? -64 : 128; OUT(4) = less ? b : a;
}

CASE(entry) {
    OUT(0) = IN(0) % 2 ? 7 : IN(0) / 2;
    OUT(1) = IN(1) == 0 ? 1 : IN(1) % 3 ? 2 : IN(1) / 3;
}

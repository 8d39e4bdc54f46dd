CASE(entry) {
    uint sum = 0, i = 0, choice = IN(1) % 7;
    for (; i < IN(0) % 9; i++) {
        if (IN(i) % 3 == 0) continue;
        for (uint j = 0; j < 4; j++) {
            if (IN(j + i) % 11 == 0) goto done;
            sum = sum * 3 + IN(j);
        }
    }
done:
    OUT(0) = sum; OUT(1) = choice == 0 || choice == 2 ? 10 : choice == 3 ? sum : i;
}

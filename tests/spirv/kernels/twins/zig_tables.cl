constant uint primes[] = {2, 3, 5, 7, 11, 13};

CASE(entry) {
    uint sum = 0;
    for (uint k = 0; k < IN(1) % 6; k++) sum += IN(k);
    OUT(0) = primes[IN(0) % 6]; OUT(1) = sum;
}

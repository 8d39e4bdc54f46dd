// Program-scope constants that hold addresses.
// reference source

constant uint primes[4] = {2, 3, 5, 7};
constant uint lone = 11;
constant uint *constant pointers[3] = {&lone, primes, &primes[3]};
constant char *constant words[3] = {"zero", "one", "two"};
constant struct { uchar tag; constant uchar *bytes; constant uint *none; } record = {1, (constant uchar *)primes + 4, 0};

CASE(constant_pointers) {
    OUT(0) = *pointers[ID % 3];
    OUT(1) = words[ID % 3][ID / 4 % 4];
    constant uint *constant *volatile indirect = &pointers[1];
    OUT(2) = (*indirect)[ID % 4];
    OUT(3) = record.bytes[ID % 8] + (record.none == 0);
}

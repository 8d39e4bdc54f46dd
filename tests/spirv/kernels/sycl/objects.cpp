// Pointers to several address spaces meet in one function, and a table is in global memory.
struct Cursor {
    const uint *at;
    [[clang::noinline]] uint next() { return *at++; }
};

static constexpr uint primes[] = {2, 3, 5, 7, 11, 13};

KERNEL({
    uint own[2] = {IN(0), IN(1)};
    Cursor cursors[] = {{own}, {&IN(2)}, {primes + IN(3) % 4}};
    for (uint k = 0; k < 3; k++) OUT(k) = cursors[k].next() * 3 + cursors[(k + IN(4) % 3) % 3].next();
})

// What a driver's compiler gets wrong from a lowering that takes no care.

// A caller's variable is last read, and a callee's of the same type first written, in one call.
typedef struct { uint first, rest[8]; } Row;

static uint read_then_copy(global const uint *in, const Row *given, const Row *other) {
    Row copy;
    uint sum = 0;
    for (uint i = 0; i <= IN(0) % 5; i++) sum = sum * 3 + given->first + given->rest[IN(i) % 8];
    copy = *other;
    return sum + copy.rest[IN(5) % 8];
}

CASE(shared_memory) {
    Row rows[2] = {((global const Row *)in)[ID], ((global const Row *)in)[ID + 1]};
    rows[IN(6) % 2].rest[1] = 3;
    Row row = rows[1];
    row.rest[IN(7) % 8] = 1;
    OUT(0) = read_then_copy(in, &row, &rows[1]);
}

// A loop with two entrances reads memory that it also writes.
typedef struct { ulong16 wide; uchar flag; } Part;
typedef struct { int4 count; Part one, many[3]; union { uint2 words; ushort shorts[4]; long all; } u; } Whole;

CASE(two_entrances) {
    Whole whole = {0};
    whole.u.all = IN64(0);
    whole.u.words.x ^= clz((ulong)whole.u.shorts[IN(7) % 3]) - 1;
    whole.many[IN(3) % 3].flag ^= 1;
    int rounds = 2;
    if (IN(12) & 2) goto middle;
top:
    whole.u.words.x ^= clz((ulong)whole.u.shorts[IN(7) % 3]) - 1;
    whole.count ^= 1;
middle:
    whole.many[IN(11) % 3] = whole.one;
    if (rounds--) goto top;
    OUT64(0, whole.u.all);
}

// Work-items leave loops at different times, with values that were loaded in them.
CASE(loop_results) {
    uint sum = 0, last = 7, nested = 0, i;
    for (i = 0; i < IN(0) % 9; i++) sum = sum * 3 + IN(i);
    for (i = 0; i < 12; i++) {
        last = IN(i);
        if (last % 5 == 0) break;
    }
    for (uint j = 0; j <= IN(1) % 3; j++)
        for (uint k = 0; k <= IN(j) % 4; k++) nested = nested * 5 + IN(j + k);
    OUT(0) = sum; OUT(1) = last; OUT(2) = i; OUT(3) = nested;
}

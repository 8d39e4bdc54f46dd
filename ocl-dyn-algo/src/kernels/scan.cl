// Scans one tile for each work-group, in order, so the operator need not commute.
//
// `carries` has the sum of each tile from an earlier launch, so no work-group waits for another. If
// there are more than LANES, it has their inclusive scan. With TOTALS the kernel makes those sums, and
// stores nothing else. The sum of all goes to `whole`, unless that is null.

#define TILE (LANES * ITEMS)

// `before` is the sum of the earlier elements, and `after` includes this one. If the element
// `is_first` of all, `before` means nothing.
FUNCTION void emit(global OUTPUT* output, size_t i, bool is_first, Item item, Sum before, Sum after,
                   size_t first, Sum carry, Sum total PARAMETERS)
{
#if STORES_SUMS
    store_sum(output, i, after);
#elif !TOTALS
    Result result = finish(i, is_first, item, before, after, first, carry, total ARGUMENTS);
    if (result.f0)
        output[(size_t)result.f1] = result.f2;
#endif
}

// Scans a tile in one loop, and gives its last sum.
FUNCTION Sum scan_alone(global OUTPUT* output, size_t first, size_t count, bool has_carry, Sum carry,
                        Sum total PARAMETERS)
{
    Item item = fetch(first ARGUMENTS);
    Sum sum = measure(item ARGUMENTS), after = has_carry ? combine(carry, sum ARGUMENTS) : sum;
    emit(output, first, !has_carry, item, carry, after, first, carry, total ARGUMENTS);
    size_t j = 1;
    // Adding floats takes long, and loses small terms beside a large one. So each block has a sum of its
    // own, and so has the tile.
    for (; ROUNDS && j + 8 <= count; j += 8) {
        Sum start = has_carry ? combine(carry, sum ARGUMENTS) : sum, block;
        UNROLLED for (uint k = 0; k < 8; k++) {
            Sum before = after;
            item = fetch(first + j + k ARGUMENTS);
            block = k > 0 ? combine(block, measure(item ARGUMENTS) ARGUMENTS) : measure(item ARGUMENTS);
            after = combine(start, block ARGUMENTS);
            emit(output, first + j + k, false, item, before, after, first, carry, total ARGUMENTS);
        }
        sum = combine(sum, block ARGUMENTS);
    }
    _Pragma("unroll 8") for (; j < count; j++) {
        Sum before = after;
        item = fetch(first + j ARGUMENTS);
        after = combine(after, measure(item ARGUMENTS) ARGUMENTS);
        emit(output, first + j, false, item, before, after, first, carry, total ARGUMENTS);
    }
    return after;
}

KERNEL scan(global OUTPUT* restrict output, global ulong* whole, global const ulong* carries, ulong len PARAMETERS)
{
    size_t tile = get_group_id(0), tiles = get_num_groups(0), first = tile * TILE;
    uint count = min(len - first, (ulong)TILE);
    bool has_carry = !TOTALS && tile > 0;
    Sum carry = {0}, total = {0};
    uint own = get_local_id(0);
#if GROUP > 1
    local Sum rows[TILE + GROUP], table[2 * GROUP];
#endif
    if (tiles > LANES && !TOTALS) {
        carry = load_sum(carries, tile - has_carry);
        total = load_sum(carries, tiles - 1);
    } else if (carries && !TOTALS) {
#if GROUP == 1
        total = load_sum(carries, 0);
        for (size_t next = 1; next < tiles; next++) {
            carry = next == tile ? total : carry;
            total = combine(total, load_sum(carries, next) ARGUMENTS);
        }
#else
        scan_group(table, load_sum(carries, min((size_t)own, tiles - 1)) ARGUMENTS);
        carry = table[tile - has_carry];
        total = table[tiles - 1];
#endif
    }
    if (whole && tile == 0 && own == 0)
        store_sum(whole, 0, total);

#if GROUP == 1
    // Each call is compiled for its own case, so that the loop has no test.
    Sum after = has_carry ? scan_alone(output, first, count, true, carry, total ARGUMENTS)
                          : scan_alone(output, first, count, false, carry, total ARGUMENTS);
#if TOTALS
    store_sum(output, tile, after);
#endif
#else
    // Work-items load and store neighbouring elements, and in between each scans a row of ITEMS. A gap
    // after each row keeps them in different banks of local memory.
    local Sum* row = rows + own * (ITEMS + 1);
#define PLACE(j, k) ((j) + (j) / ITEMS + (k) * (GROUP + GROUP / ITEMS))

    // Past the end the last element is repeated, which changes no sum that is used.
    Item items[ITEMS];
    if (count == TILE) {
        EACH_ITEM(k) items[k] = fetch(first + own + k * GROUP ARGUMENTS);
    } else {
        EACH_ITEM(k) items[k] = fetch(first + min(own + k * GROUP, count - 1) ARGUMENTS);
    }
    EACH_ITEM(k) rows[PLACE(own, k)] = measure(items[k] ARGUMENTS);
    MEET();

    Sum sum = row[0];
    EACH_ITEM(k) if (k > 0) sum = combine(sum, row[k] ARGUMENTS);
    scan_group(table, sum ARGUMENTS);
    Sum start = own > 0 ? table[own - 1] : carry;
    if (own > 0 && has_carry)
        start = combine(carry, start ARGUMENTS);
    EACH_ITEM(k) {
        sum = k > 0 ? combine(sum, row[k] ARGUMENTS) : row[0];
        row[k] = own > 0 || has_carry ? combine(start, sum ARGUMENTS) : sum;
    }
    MEET();

#if TOTALS
    if (own == 0)
        store_sum(output, tile, rows[PLACE(count - 1, 0)]);
#else
    EACH_ITEM(k) {
        if (own + k * GROUP < count) {
            Sum before = k == 0 && own == 0 ? carry : rows[PLACE(own + GROUP - 1, k) - PLACE(0, 1)];
            emit(output, first + own + k * GROUP, k == 0 && own == 0 && tile == 0, items[k], before,
                 rows[PLACE(own, k)], first, carry, total ARGUMENTS);
        }
    }
#endif
#endif
}

// A scan over the work-items of a group, with `combine`.

#if GROUP > 1
// Afterwards `table[n]` is the sum of the values of the work-items up to and with `n`, for all to read.
// The table has room for two sums for each work-item.
FUNCTION void scan_group(local Sum* table, Sum value PARAMETERS)
{
    uint own = get_local_id(0), half_in_use = 0;
    table[own] = value;
    // The number of steps is even, so the last one writes the first half.
    UNROLLED for (uint step = 1; step < GROUP; step *= 2) {
        MEET();
        if (own >= step)
            value = combine(table[half_in_use + own - step], value ARGUMENTS);
        half_in_use ^= GROUP;
        table[half_in_use + own] = value;
    }
    MEET();
}
#endif

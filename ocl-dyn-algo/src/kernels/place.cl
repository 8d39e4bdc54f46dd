// Finds the first place of each digit in each run. A work-group has one band.

KERNEL place(global INDEX* places, global const uint* counts, global const uint* bands, ulong runs,
             ulong pass PARAMETERS)
{
    local Sum table[2 * GROUP];
    size_t first = get_group_id(0) * BAND, own = get_local_id(0);
    uint sizes[BAND];
    UNROLLED for (uint k = 0; k < BAND; k++) sizes[k] = counts[min(first + k, (size_t)runs - 1) * DIGITS + own];
    INDEX next = first_place(counts, bands + pass * band_count(runs) * DIGITS, runs, first, table ARGUMENTS);
    UNROLLED for (uint k = 0; k < BAND; k++) {
        if (first + k < runs)
            places[(first + k) * DIGITS + own] = next;
        next += sizes[k];
    }
}

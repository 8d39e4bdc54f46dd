// From the counts of digits to places.

// How many keys with `digit` there are in all, and in the runs before `run`.
FUNCTION void tally(global const uint* counts, global const uint* bands, size_t runs, size_t run, uint digit,
                    INDEX* all, INDEX* before)
{
    *all = *before = 0;
    _Pragma("unroll 8") for (size_t band = 0; band < band_count(runs); band++) {
        uint count = bands[band * DIGITS + digit];
        *all += count;
        *before += band < run / BAND ? count : 0;
    }
    _Pragma("unroll 8") for (size_t earlier = run / BAND * BAND; earlier < run; earlier++)
        *before += counts[earlier * DIGITS + digit];
}

#if GROUP > 1
// The place of the first key of `run` whose digit is the work-item's number.
FUNCTION INDEX first_place(global const uint* counts, global const uint* bands, size_t runs, size_t run,
                           local Sum* table PARAMETERS)
{
    INDEX all, before;
    tally(counts, bands, runs, run, get_local_id(0), &all, &before);
    scan_group(table, (Sum){all} ARGUMENTS);
    return table[get_local_id(0)].f0 - all + before;
}
#endif

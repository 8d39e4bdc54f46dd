// What the kernels of a pass of the radix sort share. The keys are cut into runs.
//
// `counts` has a row of DIGITS numbers for each run. `bands` has their sums for every BAND runs, and a
// set of such rows for each pass. With HAS_TILES, a run is several tiles, and `within` has a row for
// each tile, which counts the earlier tiles of its run.

#define DIGITS 256
#define BAND 32
#define TILE (GROUP * ITEMS)
#define EACH_DIGIT(d) for (uint d = get_local_id(0); d < DIGITS; d += GROUP)

#define ORDERED(key) ordered(key ARGUMENTS).f0
#define DIGIT(ordered_key) ((uint)((ordered_key) >> shift) & (DIGITS - 1))

FUNCTION size_t band_count(size_t runs)
{
    return (runs + BAND - 1) / BAND;
}

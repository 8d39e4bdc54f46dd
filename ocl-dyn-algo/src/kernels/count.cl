// Counts the digits of each run.

#if GROUP == 1
#define INCREMENT(counter) ++*(counter)
#else
#define INCREMENT(counter) atomic_inc(counter)
#endif

#if HAS_TILES
#define BEGIN_TILE()                                                            \
    do {                                                                        \
        MEET();                                                                 \
        within[first / TILE * DIGITS + get_local_id(0)] = own[get_local_id(0)]; \
        MEET();                                                                 \
    } while (0)
#else
#define BEGIN_TILE()
#endif

KERNEL count(global uint* counts, global uint* bands, global uint* within, global const KEY* keys, ulong len,
             ulong run, ulong pass PARAMETERS)
{
    local uint own[DIGITS];
    EACH_DIGIT(d) own[d] = 0;
    MEET();

    uint shift = 8 * pass;
    size_t group = get_group_id(0), first = group * run, end = min(len, first + run);
    for (; first + TILE <= end; first += TILE) {
        KEY loaded[ITEMS];
        EACH_ITEM(k) loaded[k] = keys[first + get_local_id(0) + k * GROUP];
        BEGIN_TILE();
        EACH_ITEM(k) INCREMENT(&own[DIGIT(ORDERED(loaded[k]))]);
    }
    if (first < end)
        BEGIN_TILE();
    for (size_t i = first + get_local_id(0); i < end; i += GROUP)
        INCREMENT(&own[DIGIT(ORDERED(keys[i]))]);
    MEET();

    EACH_DIGIT(d) {
        counts[group * DIGITS + d] = own[d];
        atomic_add(&bands[(pass * band_count(get_num_groups(0)) + group / BAND) * DIGITS + d], own[d]);
    }
}

// Counts how often each index occurs. A work-group counts the first LOCAL_BINS by itself.

// Atomics of 64 bits are an extension, so the carry goes to the other half by hand.
FUNCTION void add_to(global ulong* bin, uint count)
{
#ifdef __ENDIAN_LITTLE__
    global uint *low = (global uint*)bin, *high = low + 1;
#else
    global uint *high = (global uint*)bin, *low = high + 1;
#endif
    if (atomic_add(low, count) > ~count)
        atomic_inc(high);
}

FUNCTION void note(global ulong* bins, local uint* own, ulong bound, ulong index, size_t i, global uint* report)
{
    if (index >= bound)
        report_index(report, index, i);
    else if (index >= LOCAL_BINS)
        add_to(&bins[(size_t)index], 1);
    else if (GROUP == 1)
        own[(uint)index]++;
    else
        atomic_inc(&own[(uint)index]);
}

KERNEL histogram(global ulong* bins, ulong len, ulong run, ulong bound PARAMETERS, global uint* reports, uint start)
{
    local uint own[LOCAL_BINS];
    uint used = min(bound, (ulong)LOCAL_BINS);
    for (uint bin = get_local_id(0); bin < used; bin += GROUP)
        own[bin] = 0;
    MEET();

    size_t i = get_group_id(0) * run, end = min(len, i + run);
    for (i += get_local_id(0); i + (ITEMS - 1) * GROUP < end; i += ITEMS * GROUP) {
        Item items[ITEMS];
        EACH_ITEM(k) items[k] = fetch(i + k * GROUP ARGUMENTS);
        EACH_ITEM(k) note(bins, own, bound, items[k].f0, i + k * GROUP, reports + start);
    }
    for (; i < end; i += GROUP)
        note(bins, own, bound, fetch(i ARGUMENTS).f0, i, reports + start);
    MEET();

    for (uint bin = get_local_id(0); bin < used; bin += GROUP) {
        if (own[bin] != 0)
            add_to(&bins[bin], own[bin]);
    }
}

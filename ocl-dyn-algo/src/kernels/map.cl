// Stores `fetch(i)` for each element. A work-item has ITEMS of them.

KERNEL map(global OUTPUT* output, ulong len PARAMETERS)
{
    size_t first = get_group_id(0) * (GROUP * ITEMS) + get_local_id(0);
    if (first + (ITEMS - 1) * GROUP < len) {
        // The output may be an input, so no compiler would put the loads first by itself.
        Item items[ITEMS];
        EACH_ITEM(k) items[k] = fetch(first + k * GROUP ARGUMENTS);
        EACH_ITEM(k) output[first + k * GROUP] = items[k].f0;
    } else if (ITEMS > 1) {
        for (size_t i = first; i < len; i += GROUP)
            output[i] = fetch(i ARGUMENTS).f0;
    }
}

// Moves elements of PARTS parts. `fetch(i)` gives whether the element `i` is moved, and its index.

KERNEL rearrange(global PART* restrict to, global const PART* from, ulong len, ulong bound PARAMETERS,
                 global uint* reports, uint start)
{
    size_t i = get_global_id(0);
    if (i >= len)
        return;
    Item item = fetch(i ARGUMENTS);
    bool is_inside = item.f1 < bound;
    if (!is_inside)
        report_index(reports + start, item.f1, i);
    size_t index = item.f1;
    for (uint part = 0; part < PARTS; part++) {
        if (GATHERS)
            to[i * PARTS + part] = is_inside ? from[index * PARTS + part] : (PART)0;
        else if (is_inside && item.f0)
            to[index * PARTS + part] = from[i * PARTS + part];
    }
}

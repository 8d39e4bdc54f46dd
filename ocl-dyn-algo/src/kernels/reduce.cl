// Reduces with an operator that commutes. Each work-group makes one sum of `rounds` tiles.
//
// A tile is ITEMS rows of LANES elements. Each column is summed as a tree, and so are the columns.
// The tiles are too, as far as there are LEVELS: each passes its sum up when it has two terms.

#define TILE (LANES * ITEMS)
#define TREE1(leaf, k) leaf((k) * LANES + lane)
#define TREE2(leaf, k) combine(TREE1(leaf, k), TREE1(leaf, k + 1) ARGUMENTS)
#define TREE4(leaf, k) combine(TREE2(leaf, k), TREE2(leaf, k + 2) ARGUMENTS)
#define TREE8(leaf, k) combine(TREE4(leaf, k), TREE4(leaf, k + 4) ARGUMENTS)
#define TREE16(leaf, k) combine(TREE8(leaf, k), TREE8(leaf, k + 8) ARGUMENTS)
#define TREE32(leaf, k) combine(TREE16(leaf, k), TREE16(leaf, k + 16) ARGUMENTS)
#define TREE_OF(rows, leaf) TREE##rows(leaf, 0)
#define TREE(rows, leaf) TREE_OF(rows, leaf)
#define EACH_LANE(count) for (size_t lane = get_local_id(0); lane < (count); lane += GROUP)

#define lanes levels[0]
#define WHOLE(j) fetch(first + j ARGUMENTS)
#define PADDED(j) padded(first, j, left ARGUMENTS)

// It loads in any case, so that the loads of a tree need not wait for each other.
FUNCTION Sum padded(size_t first, uint j, uint left PARAMETERS)
{
    Sum item = fetch(first + min(j, left - 1) ARGUMENTS);
    return j < left ? item : identity(0 ARGUMENTS);
}

KERNEL reduce(global ulong* sums, ulong len, ulong rounds PARAMETERS)
{
#if GROUP > 1
    local
#endif
    Sum levels[LEVELS][LANES];
    for (uint level = 0; level < LEVELS; level++)
        EACH_LANE(LANES) levels[level][lane] = identity(0 ARGUMENTS);

    // Going backward leaves in the cache what a scan reads first.
    size_t group = GROUP > 1 ? get_num_groups(0) - 1 - get_group_id(0) : get_group_id(0);
    size_t first = group * rounds * TILE, end = min(len, first + rounds * TILE);
    for (uint done = 1; first + TILE <= end; first += TILE, done++) {
        EACH_LANE(LANES) lanes[lane] = combine(lanes[lane], TREE(ITEMS, WHOLE) ARGUMENTS);
        for (uint level = 0; level + 1 < LEVELS && done % (2 << level) == 0; level++) {
            EACH_LANE(LANES) {
                levels[level + 1][lane] = combine(levels[level + 1][lane], levels[level][lane] ARGUMENTS);
                levels[level][lane] = identity(0 ARGUMENTS);
            }
        }
    }
    if (first < end) {
        uint left = end - first;
        EACH_LANE(LANES) lanes[lane] = combine(lanes[lane], TREE(ITEMS, PADDED) ARGUMENTS);
    }
    for (uint level = 1; level < LEVELS; level++)
        EACH_LANE(LANES) lanes[lane] = combine(levels[level][lane], lanes[lane] ARGUMENTS);

    UNROLLED for (uint step = LANES / 2; step > 0; step /= 2) {
        MEET();
        EACH_LANE(step) lanes[lane] = combine(lanes[lane], lanes[lane + step] ARGUMENTS);
    }
    if (get_local_id(0) == 0)
        store_sum(sums, group, lanes[0]);
}

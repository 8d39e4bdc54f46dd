// Moves each key, and its value, to its place in the order of one digit. Equal digits keep their order.
//
// Another thread may change the keys after they were counted, so every place is tested.

#if GROUP > 1
// A team is 32 work-items, which rank one key each at a time.
#define TEAMS (GROUP / 32)

#if HAS_WARPS
#define MEET_TEAM() asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")
#else
#define MEET_TEAM() MEET()
#endif

// The members of the team that have the same digit, as bits. Without warps they meet in the digit's word
// of `members`, which the caller clears.
FUNCTION uint peers_of(uint digit, local uint* members)
{
#if HAS_WARPS
    uint peers = ~0u;
    UNROLLED for (uint bit = 1; bit < DIGITS; bit *= 2) {
        uint alike;
        asm volatile("{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
                     " vote.sync.ballot.b32 %0, set, 0xffffffff; @!set not.b32 %0, %0; }"
                     : "=r"(alike) : "r"(digit), "r"(bit));
        peers &= alike;
    }
    return peers;
#else
    atomic_or(&members[digit], 1u << get_local_id(0) % 32);
    MEET_TEAM();
    return members[digit];
#endif
}
#endif

// A work-group has one run, or with HAS_TILES one tile. `counts` is then `within`, and `bands` the runs'
// first places.
KERNEL distribute(global KEY* restrict sorted, global VALUE* restrict moved, global const KEY* keys,
                  global const VALUE* values, global const uint* counts, global const BAND_TYPE* bands, ulong len,
                  ulong run, ulong pass PARAMETERS)
{
    uint shift = 8 * pass;
    size_t group = get_group_id(0), groups = get_num_groups(0);

#if GROUP == 1
    INDEX next[DIGITS], start = 0, all, before;
    EACH_DIGIT(d) {
        tally(counts, bands + pass * band_count(groups) * DIGITS, groups, group, d, &all, &before);
        next[d] = start + before;
        start += all;
    }
    size_t first = group * run, end = min(len, first + run);
    for (size_t i = first; i < end; i++) {
        KEY key = keys[i];
        INDEX place = next[DIGIT(ORDERED(key))]++;
        if (place < len) {
            sorted[place] = key;
            if (HAS_VALUES)
                moved[place] = values[i];
        }
    }
#else
    // A tile is sorted in local memory first, so that neighbours store to neighbouring places. There is
    // one work-item for each digit.
    local union {
        KEY keys[TILE];
        VALUE values[TILE];
        uint members[TEAMS][DIGITS];
        Sum table[2 * GROUP];
    } shared;
    local uint starts[TEAMS][DIGITS];
    local INDEX shifts[DIGITS];
    uint own = get_local_id(0), team = own / 32, member = own % 32, slot = team * 32 * ITEMS + member;

    // Past the end stands the greatest key. It is ranked last, and its place is past the end too.
    size_t first = group * TILE;
    uint count = min(len - first, (ulong)TILE), ranks[ITEMS];
    KEY held[ITEMS];
    if (count == TILE) {
        EACH_ITEM(k) held[k] = ORDERED(keys[first + slot + 32 * k]);
    } else {
        EACH_ITEM(k) held[k] = ORDERED(keys[first + min(slot + 32 * k, count - 1)]);
        EACH_ITEM(k) held[k] = slot + 32 * k < count ? held[k] : (KEY)-1;
    }
#if HAS_TILES
    INDEX next = bands[(uint)group / (uint)(run / TILE) * DIGITS + own] + counts[group * DIGITS + own];
#else
    INDEX next = first_place(counts, bands + pass * band_count(groups) * DIGITS, groups, group, shared.table ARGUMENTS);
    MEET();
#endif
    UNROLLED for (uint d = 0; d < DIGITS; d += 32) {
        starts[team][d + member] = 0;
        if (!HAS_WARPS)
            shared.members[team][d + member] = 0;
    }
    MEET_TEAM();

    // A rank counts the keys of the same team and digit that come earlier.
    EACH_ITEM(k) {
        uint digit = DIGIT(held[k]), peers = peers_of(digit, shared.members[team]);
        ranks[k] = starts[team][digit] + popcount(peers & ((1u << member) - 1));
        MEET_TEAM();
        if (peers >> member == 1) {
            starts[team][digit] = ranks[k] + 1;
            if (!HAS_WARPS)
                shared.members[team][digit] = 0;
        }
        MEET_TEAM();
    }
    MEET();

    uint sizes[TEAMS], size = 0;
    UNROLLED for (uint t = 0; t < TEAMS; t++) size += sizes[t] = starts[t][own];
    scan_group(shared.table, (Sum){size} ARGUMENTS);
    uint start = shared.table[own].f0 - size;
    shifts[own] = next - start;
    UNROLLED for (uint t = 0; t < TEAMS; t++) {
        starts[t][own] = start;
        start += sizes[t];
    }
    MEET();

    EACH_ITEM(k) {
        ranks[k] += starts[team][DIGIT(held[k])];
        shared.keys[ranks[k]] = held[k];
    }
    MEET();

    uint digits[(ITEMS + 3) / 4] = {0};
    EACH_ITEM(k) {
        KEY key = shared.keys[own + k * GROUP];
        digits[k / 4] |= DIGIT(key) << k % 4 * 8;
        INDEX place = shifts[DIGIT(key)] + own + k * GROUP;
        if (place < (INDEX)len)
            sorted[place] = unordered(key ARGUMENTS).f0;
    }
#if HAS_VALUES
    // Loading them no sooner leaves registers for more work-groups.
    VALUE carried[ITEMS];
    if (count == TILE) {
        EACH_ITEM(k) carried[k] = values[first + slot + 32 * k];
    } else {
        EACH_ITEM(k) carried[k] = values[first + min(slot + 32 * k, count - 1)];
    }
    MEET();
    EACH_ITEM(k) shared.values[ranks[k]] = carried[k];
    MEET();
    EACH_ITEM(k) {
        INDEX place = shifts[digits[k / 4] >> k % 4 * 8 & 255] + own + k * GROUP;
        if (place < (INDEX)len)
            moved[place] = shared.values[own + k * GROUP];
    }
#endif
#endif
}

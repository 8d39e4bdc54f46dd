KERNEL({
    auto &tile = *ext::oneapi::group_local_memory_for_overwrite<uint[16]>(item.get_group());
    tile[LID] = IN(0);
    for (uint step = 8; step > 0; step /= 2) {
        group_barrier(item.get_group());
        if (LID < step) tile[LID] += tile[LID + step];
    }
    group_barrier(item.get_group());
    OUT(0) = tile[15 - LID];
})

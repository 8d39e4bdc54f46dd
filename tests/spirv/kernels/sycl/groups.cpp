KERNEL({
    auto group = item.get_group();
    OUT(0) = reduce_over_group(group, IN(0), plus<>());
    OUT(1) = exclusive_scan_over_group(group, (int)IN(1), maximum<>());
    OUT(2) = group_broadcast(group, IN(2), 3);
    OUT(3) = any_of_group(group, IN(3) % 16 == 0) + 2 * all_of_group(group, IN(4) != 1);
    OUT(4) = reduce_over_group(group, IN(5), bit_xor<>());
    OUT(5) = inclusive_scan_over_group(group, IN(6) | 1, multiplies<>());
    OUT(6) = joint_reduce(group, in, in + 100, 0u, plus<>());
})

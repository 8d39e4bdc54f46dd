// Work-group operations.
// options -cl-std=CL2.0

CASE(work_groups) {
    OUT(0) = work_group_reduce_add(IN(0)); OUT(1) = work_group_reduce_min((int)IN(1)); OUT(2) = work_group_reduce_max(IN(2) / 3 * 2);
    OUT(3) = work_group_scan_inclusive_add(IN(3)); OUT(4) = work_group_scan_exclusive_min(IN(4));
    OUT(5) = work_group_scan_exclusive_max((int)IN(5)); OUT(6) = work_group_broadcast(IN(6), 5);
    OUT(7) = !!work_group_all(IN(7) != 1) + 2 * !!work_group_any(IN(8) == 1);
    OUT(8) = as_uint(work_group_reduce_add(INF(9))); OUT(9) = as_uint(work_group_scan_inclusive_max(INF(10)));
    OUT64(10, work_group_reduce_min((long)IN64(11))); OUT(12) = work_group_broadcast(IN(6), 3, 0);
}

// A group that is no multiple of what the lowering takes at a time, and one in three dimensions.
// launch large 600/300 uint[1800] uint[600]
kernel void large(global uint *out, global const uint *in) {
    out[ID] = work_group_reduce_add(in[ID]);
    out[ID + 600] = work_group_scan_exclusive_add(in[ID]);
    out[ID + 1200] = work_group_scan_inclusive_min((int)in[ID]);
}

// launch cube 6x2x3/3x2x3 uint[72] uint[36]
kernel void cube(global uint *out, global const uint *in) {
    size_t at = get_global_linear_id();
    out[at] = work_group_broadcast(in[at], 2, 1, 1);
    out[at + 36] = work_group_scan_inclusive_add(in[at]);
}

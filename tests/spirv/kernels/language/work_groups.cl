// Work-group operations.
// options -cl-std=CL2.0
// needs __opencl_c_work_group_collective_functions

CASE(work_groups) {
    OUT(0) = work_group_reduce_add(IN(0)); OUT(1) = work_group_reduce_min((int)IN(1)); OUT(2) = work_group_reduce_max(IN(2) / 3 * 2);
    OUT(3) = work_group_scan_inclusive_add(IN(3)); OUT(4) = work_group_scan_exclusive_min(IN(4));
    OUT(5) = work_group_scan_exclusive_max((int)IN(5)); OUT(6) = work_group_broadcast(IN(6), 5);
    OUT(7) = !!work_group_all(IN(7) != 1) + 2 * !!work_group_any(IN(8) == 1);
    OUT(8) = as_uint(work_group_reduce_add(INF(9))); OUT(9) = as_uint(work_group_scan_inclusive_max(INF(10)));
    OUT64(10, work_group_reduce_min((long)IN64(11))); OUT(12) = work_group_broadcast(IN(6), 3, 0);
}

// Sub-group operations. The size of a sub-group is the driver's choice, so each result is
// checked against a loop over the same work-items, and only the verdicts are compared.
// options -cl-std=CL2.0
// needs __opencl_c_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

CASE(sub_groups) {
    uint lane = get_sub_group_local_id(), size = get_sub_group_size(), first = ID - lane;
    uint sum = 0, before = 0, largest = 0, odd = 0;
    int least = INT_MAX;
    for (uint i = 0; i < size; i++) {
        uint x = in[first + i];
        if (i == lane) before = sum;
        if (i <= lane) least = min(least, (int)x);
        sum += x; largest = max(largest, x); odd += x & 1;
    }
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    OUT(0) = sub_group_reduce_add(IN(0)) == sum; OUT(1) = sub_group_scan_exclusive_add(IN(0)) == before;
    OUT(2) = sub_group_reduce_max(IN(0)) == largest; OUT(3) = sub_group_scan_inclusive_min((int)IN(0)) == least;
    OUT(4) = sub_group_broadcast(IN(0), 0) == in[first];
    OUT(5) = !!sub_group_any(IN(0) & 1) == (odd > 0); OUT(6) = !!sub_group_all(IN(0) & 1) == (odd == size);
    OUT(7) = get_sub_group_id() * get_max_sub_group_size() + lane == LID;
    OUT(8) = get_num_sub_groups() == (15 + get_max_sub_group_size()) / get_max_sub_group_size();
}

// OpenCL C 3.0 without its optional features, which every device can run once it is lowered.
// options -cl-std=CL3.0 -Xclang -cl-ext=-all,+__opencl_c_int64

CASE(version_3) {
    local atomic_int shared;
    static constant uint steps[2] = {3, 4};
    if (LID == 0) atomic_init(&shared, 1);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_max_explicit(&shared, (int)IN(0), memory_order_relaxed, memory_scope_work_group);
    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
    OUT(0) = atomic_load_explicit(&shared, memory_order_relaxed, memory_scope_work_group);
    global atomic_uint *own = (global atomic_uint *)&OUT(1);
    atomic_store_explicit(own, IN(1), memory_order_relaxed, memory_scope_work_group);
    uint expected = IN(1) + (ID & 1);
    OUT(2) = atomic_compare_exchange_strong_explicit(own, &expected, 9, memory_order_relaxed, memory_order_relaxed, memory_scope_work_group);
    OUT(3) = expected + steps[ID & 1];
    OUT(4) = get_global_linear_id() + get_local_linear_id() * 100 + get_enqueued_local_size(0) * 10000;
    OUT(5) = ctz(IN(4)) + ctz((uchar)IN(5)) * 64; OUT4(6, ctz(as_short8(IN4(0)))); OUT64(10, ctz(IN64(2)));
    OUT4(12, IN4(0).abgr);
}

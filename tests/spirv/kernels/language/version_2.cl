// OpenCL C 2.0 source that asks nothing optional of a device once it is compiled.
// options -cl-std=CL2.0

CASE(version_2) {
    local atomic_uint shared;
    global atomic_uint *counters = (global atomic_uint *)out, *own = counters + 64 + ID;
    if (LID == 0) atomic_init(&shared, 1);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add_explicit(&shared, IN(0), memory_order_relaxed, memory_scope_work_group);
    atomic_fetch_max(counters, IN(1));
    atomic_fetch_min((global atomic_int *)counters + 1, (int)IN(2));
    atomic_store_explicit(own, IN(3), memory_order_release);
    uint expected = IN(3) + (ID & 1);
    OUT(2) = atomic_compare_exchange_strong(own, &expected, 9); OUT(3) = expected;
    OUT(4) = atomic_exchange(own, 4) + atomic_load(own);
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
    OUT(5) = atomic_load_explicit(&shared, memory_order_acquire, memory_scope_work_group);
    OUT(6) = get_global_linear_id() + get_local_linear_id() * 100 + get_enqueued_local_size(0) * 10000;
    OUT(7) = ctz(IN(4)) + ctz((uchar)IN(5)) * 64;
}

// 32-bit atomics. Contended results do not depend on the order of the work-items.
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_global_int32_extended_atomics : enable

#define CONTEND(space, p) \
    atomic_add(p, IN(0)); atomic_sub(p + 1, IN(1)); atomic_inc(p + 2); atomic_dec(p + 3); \
    atomic_min(p + 4, IN(2) | 9); atomic_max(p + 5, IN(3) / 3 * 2); \
    atomic_min((space int *)p + 6, (int)IN(4)); atomic_max((space int *)p + 7, (int)IN(5)); \
    atomic_and(p + 8, IN(6) | 0xf0f0); atomic_or(p + 9, IN(7) & 0xf0f0); atomic_xor(p + 10, IN(8));

#define ALONE(space, p) \
    *p = IN(0); OUT(2) = atomic_add(p, IN(1)); OUT(3) = atomic_xchg(p, IN(2)); \
    OUT(4) = atomic_cmpxchg(p, IN(2) ^ (ID & 1), IN(3)); OUT(5) = atomic_min((space int *)p, (int)IN(4)); \
    OUT(6) = atomic_max(p, IN(5)); OUT(7) = atomic_dec(p); OUT(8) = atomic_inc(p); OUT(9) = atomic_sub(p, 3); \
    OUT(10) = as_uint(atomic_xchg((space float *)p, INF(6))); OUT(11) = atomic_or(p, 1);

CASE(global_atomics) {
    CONTEND(global, out)
    global uint *own = &OUT(1);
    ALONE(global, own)
    atom_add(out + 11, IN(9)); atom_min((global int *)out + 12, (int)IN(10)); atom_inc(out + 13);
    uint seen;
    do seen = atomic_or(out + 14, 0); while (atomic_cmpxchg(out + 14, seen, seen + ID) != seen);
}

CASE(local_atomics) {
    local uint shared[16], slots[16];
    shared[LID] = IN(15);
    barrier(CLK_LOCAL_MEM_FENCE);
    CONTEND(local, shared)
    local uint *own = slots + LID;
    ALONE(local, own)
    barrier(CLK_LOCAL_MEM_FENCE);
    OUT(0) = shared[LID];
}

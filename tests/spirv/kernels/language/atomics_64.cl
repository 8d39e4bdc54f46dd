// 64-bit atomics.
// needs cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

CASE(atomics_64) {
    local ulong shared[16];
    global ulong *p = (global ulong *)out;
    atom_add(p, IN64(0)); atom_sub(p + 1, IN64(1)); atom_inc(p + 2); atom_dec(p + 3);
    atom_min(p + 4, IN64(2)); atom_max(p + 5, IN64(3));
    atom_min((global long *)p + 6, (long)IN64(4)); atom_max((global long *)p + 7, (long)IN64(5));
    atom_and(p + 8, IN64(6) | 0xff00ff00ff00); atom_or(p + 9, IN64(7) & 0xff00ff00ff00); atom_xor(p + 10, IN64(8));
    shared[LID] = IN64(0);
    OUT64(1, atom_xchg(shared + LID, IN64(2)));
    OUT64(3, atom_cmpxchg(shared + LID, IN64(2) + (ID & 1), IN64(4)));
    OUT64(5, atom_add(shared + LID, 1));
}

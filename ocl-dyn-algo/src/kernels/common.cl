// What comes before the functions of the expressions.

// A product and a sum are rounded apart, as they are in Rust.
#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define FUNCTION static __attribute__((always_inline))
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define UNROLLED _Pragma("unroll")
#define EACH_ITEM(k) UNROLLED for (uint k = 0; k < ITEMS; k++)

// A work-item alone has nobody to wait for, and a barrier would slow its loops.
#define MEET() if (GROUP > 1) barrier(CLK_LOCAL_MEM_FENCE)

FUNCTION float from_half(ushort bits)
{
    return vload_half(0, (const private half*)&bits);
}

FUNCTION ushort to_half(float value)
{
    ushort bits;
    vstore_half_rte(value, 0, (private half*)&bits);
    return bits;
}

// Notes that the element `i` has an index that is out of range, unless another has been noted.
FUNCTION void report_index(global uint* report, ulong index, ulong i)
{
    if (atomic_xchg(report, 1) == 0) {
        report[1] = index;
        report[2] = index >> 32;
        report[3] = i;
        report[4] = i >> 32;
    }
}

// Philox4x32-10, from "Parallel Random Numbers: As Easy as 1, 2, 3" by Salmon and others. It gives the
// first or the second pair of the four words of a block, with the earlier word in the low half.
FUNCTION ulong philox(ulong seed, ulong stream, ulong block, bool is_second)
{
    uint a = block, b = block >> 32, c = stream, d = stream >> 32, k0 = seed, k1 = seed >> 32;
    UNROLLED for (uint round = 0; round < 10; round++) {
        ulong p = (ulong)a * 0xD2511F53u, q = (ulong)c * 0xCD9E8D57u;
        a = (uint)(q >> 32) ^ b ^ k0;
        b = q;
        c = (uint)(p >> 32) ^ d ^ k1;
        d = p;
        k0 += 0x9E3779B9u;
        k1 += 0xBB67AE85u;
    }
    return is_second ? (ulong)d << 32 | c : (ulong)b << 32 | a;
}

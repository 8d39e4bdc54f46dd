// Half-precision arithmetic, which the lowering also gives to devices without `cl_khr_fp16`.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL FP_CONTRACT OFF

typedef struct { char tag; half value; half3 triple; } Sample;
constant half specials[8] = {0.0h, -0.0h, 1.0h, HALF_MAX, HALF_MIN, -INFINITY, 0.1h, -2.5h};
constant half4 corner = (half4)(1, 2, 3, 4);
NOINLINE half2 blend(half2 a, half b) { return a * b + (half2)(0.5h, -1); }

CASE(halves) {
    local half shared[16];
    half a = INF(0) * 0.37f, b = (int)(IN(1) % 4000) - 1999.5f, sum = 0;
    Sample samples[2] = {{1, a, (half3)(a, b, 1)}, {2, b, corner.xyz}};
    for (uint i = 0; i < IN(2) % 9; i++) sum += a;
    shared[LID] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    OUT(0) = as_ushort(shared[15 - LID]); OUT(1) = as_ushort(specials[ID % 8]);
    OUT(2) = as_uint(blend(samples[IN(3) & 1].triple.zy, a)); OUT(3) = as_ushort((half)(a * b - b));
    OUT(4) = (a < b) + 2 * (a == -a) + 4 * (bool)a + 8 * !(a >= specials[ID % 8]); OUT(5) = (int)b;
    OUT(6) = as_uint((float)a * (float)b + (float)sum); OUT(7) = as_ushort((half)(ID & 1 ? -fabs(a) : (half)IN(4)));
    half8 v = (half8)(corner, a, b, a, b);
    v[ID % 8] = sum;
    OUT4(8, v.s76543210 > (half8)2 ? v : -v); OUT(12) = as_ushort(v[IN(5) % 8]);
    ((global half *)&OUT(13))[ID & 1] = ++a;
    OUT(14) = as_ushort(clamp((half)((float)a * 0.03125f), 0.0h, 1.0h));
}

kernel void parameters(global half *out, global const half4 *in, half a, half3 b, Sample s) {
    vstore4(in[ID] * a + b.z + s.value, ID, out);
}
// launch parameters 8/4 half[32] half4[8]:plain half=1.5 half3:plain struct[16]:positive

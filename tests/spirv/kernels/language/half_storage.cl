// Half values in memory, which need no half arithmetic.

NOINLINE float second(global const half *p) { return vload_half(1, p); }

CASE(half_storage) {
    local ushort shared[16 * 4];
    ushort own[8] = {0};
    vstore_half4((float4)(INF(0), INF(1) * 0.37f, 1e6f, -0.0f), LID, (local half *)shared);
    barrier(CLK_LOCAL_MEM_FENCE);
    vstore_half3_rtz(vload_half3(LID, (local half *)shared), 1, (half *)own);
    OUT4(0, vload8(0, own));
    vstore_half(INF(2), ID * 2 + 1, (global half *)&out[4 * 64]);
    OUT(5) = as_uint(second((global half *)&OUT(4)));
}

// The acceleration of each body. A body is its position, and its mass in `w`.
static float3 pull(float3 sum, float4 on, float4 from, float softening) {
    float3 r = from.xyz - on.xyz;
    float inverse = rsqrt(r.x * r.x + r.y * r.y + r.z * r.z + softening);
    // One expression: llvm-spirv forbids contraction where a product and its sum are apart.
    return sum + r * (from.w * inverse * inverse * inverse);
}

kernel void nbody(global float4 *accelerations, global const float4 *bodies, float softening, local float4 *tile) {
    int n = get_global_size(0), size = get_local_size(0), lid = get_local_id(0);
    float4 own = bodies[get_global_id(0)];
    float3 sum = 0;
    for (int start = 0; start < n; start += size) {
        tile[lid] = bodies[start + lid];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < size; i++) sum = pull(sum, own, tile[i], softening);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    accelerations[get_global_id(0)] = (float4)(sum, 0);
}

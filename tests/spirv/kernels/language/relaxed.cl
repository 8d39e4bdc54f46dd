// Fast-math flags on instructions, in OpenCL C 1.1.
// options -cl-std=CL1.1 -cl-fast-relaxed-math -cl-single-precision-constant

kernel void relaxed(global float4 *out, global const float4 *in, float scale) {
    float4 a = in[ID], b = in[ID + 16];
    float4 r = a / b + a * scale * 0.1 - b / 3.0;
    r.x += a.x < b.x ? a.x : b.x;
    r.y += -fabs(a.y) / -b.y + sqrt(a.z) * exp(b.z) + native_divide(a.w, b.w);
    out[ID] = r.z > 1 ? r : -r;
}
// launch relaxed 16/4 float4[16]:within=1e-3 float4[32]:unit float=2.5

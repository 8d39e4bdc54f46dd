// Samplers as parameters, which llvm-spirv 15 translates only once they are optimized.

constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
NOINLINE float4 fetch(read_only image2d_t image, sampler_t sampler, float2 at) { return read_imagef(image, sampler, at); }

kernel void sample(global float4 *out, read_only image2d_t image, sampler_t given) {
    float2 at = (float2)(ID - 1.5f, 1.5f);
    out[ID * 3] = read_imagef(image, given, at);
    out[ID * 3 + 1] = fetch(image, given, at.yx);
    out[ID * 3 + 2] = fetch(image, border, at);
}
// launch sample 12/4 float4[36]:plain image2d:float sampler

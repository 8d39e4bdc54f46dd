// Reading, writing and querying two-dimensional images. Every image is 8 by 4.

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t repeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t mirror = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;
constant sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
#define AT ((int2)(get_global_id(0), get_global_id(1)))
#define SLOT (get_global_id(1) * 8 + get_global_id(0))

NOINLINE float4 fetch(read_only image2d_t image, float2 at) { return read_imagef(image, nearest, at); }

kernel void sample(global float4 *out, read_only image2d_t image) {
    float2 scaled = (convert_float2(AT * 3 - 7) + 0.5f) / (float2)(8, 4);
    out += SLOT * 7;
    out[0] = read_imagef(image, nearest, AT - 2);
    out[1] = read_imagef(image, repeat, scaled);
    out[2] = read_imagef(image, border, AT + 2);
    out[3] = read_imagef(image, mirror, scaled);
    out[4] = read_imagef(image, linear, convert_float2(AT));
    out[5] = fetch(image, convert_float2(AT) + 1.5f);
    out[6] = read_imagef(image, AT);
}
// launch sample 8x4/4x2 float4[224]:plain:within=0.001 image2d:float

kernel void convert(read_only image2d_t signs, read_only image2d_t bytes, write_only image2d_t to_signs,
                    write_only image2d_t to_bytes, write_only image2d_t to_floats) {
    int4 s = read_imagei(signs, nearest, AT);
    uint4 b = read_imageui(bytes, AT);
    write_imagei(to_signs, AT, s / 2 - 1);
    write_imageui(to_bytes, AT, b.wzyx);
    write_imagef(to_floats, AT, convert_float4(s) + convert_float4(b));
}
// launch convert 8x4/4x2 image2d:short image2d:uchar image2d:short image2d:uchar image2d:float

kernel void query(global int *out, read_only image2d_t from, write_only image2d_t to) {
    out[0] = get_image_width(from); out[1] = get_image_height(to);
    vstore2(get_image_dim(from), 1, out);
    out[4] = get_image_channel_data_type(from); out[5] = get_image_channel_order(from);
    out[6] = get_image_channel_data_type(to) == CLK_FLOAT;
}
// launch query 1/1 int[7] image2d:uchar image2d:float

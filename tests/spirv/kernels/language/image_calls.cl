// Each image function for each shape, texel type and kind of coordinate.
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

#define SAMPLED(suffix, image, whole, real) \
    *out++ = convert_float4(read_image##suffix(image, whole)); \
    *out++ = convert_float4(read_image##suffix(image, nearest, whole)); \
    *out++ = convert_float4(read_image##suffix(image, nearest, real));

#define SHAPE(shape, lanes, query) \
    kernel void read_##shape(global float4 *out, read_only shape##_t f, read_only shape##_t i, read_only shape##_t u) { \
        const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST; \
        int4 at = (int4)(ID, ID % 3, ID / 3, 0); \
        float4 real = convert_float4(at) + 0.25f; \
        out += ID * 10; \
        SAMPLED(f, f, at.lanes, real.lanes) SAMPLED(i, i, at.lanes, real.lanes) SAMPLED(ui, u, at.lanes, real.lanes) \
        *out = (float4)(get_image_width(f), get_image_channel_order(i), get_image_channel_data_type(u), query); \
    } \
    kernel void write_##shape(write_only shape##_t f, write_only shape##_t i, write_only shape##_t u) { \
        int4 at = (int4)(ID, ID % 3, ID / 3, 0); \
        write_imagef(f, at.lanes, (float4)(ID, get_image_width(f), query, -0.5f)); \
        write_imagei(i, at.lanes, -at); \
        write_imageui(u, at.lanes, (uint4)(ID, 200, 3, 4)); \
    }

SHAPE(image1d, x, 0)
SHAPE(image1d_array, xy, get_image_array_size(f))
SHAPE(image2d, xy, get_image_height(f) + get_image_dim(f).x * 16)
SHAPE(image2d_array, xyzw, get_image_array_size(f) + get_image_height(f) * 16 + get_image_dim(f).y * 256)
SHAPE(image3d, xyzw, get_image_depth(f) + get_image_height(f) * 16 + get_image_dim(f).z * 256)
// launch read_image1d 8/4 float4[80] image1d:float image1d:short image1d:uchar
// launch write_image1d 8/4 image1d:float image1d:short image1d:uchar
// launch read_image1d_array 8/4 float4[80] image1d_array:float image1d_array:short image1d_array:uchar
// launch write_image1d_array 8/4 image1d_array:float image1d_array:short image1d_array:uchar
// launch read_image2d 8/4 float4[80] image2d:float image2d:short image2d:uchar
// launch write_image2d 8/4 image2d:float image2d:short image2d:uchar
// launch read_image2d_array 8/4 float4[80] image2d_array:float image2d_array:short image2d_array:uchar
// launch write_image2d_array 8/4 image2d_array:float image2d_array:short image2d_array:uchar
// launch read_image3d 8/4 float4[80] image3d:float image3d:short image3d:uchar
// launch write_image3d 8/4 image3d:float image3d:short image3d:uchar

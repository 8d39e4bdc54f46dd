kernel void sample(read_only image2d_t picture, sampler_t sampler, global float4* pixels)
{
    pixels[get_global_id(0)] = read_imagef(picture, sampler, (int2)(get_global_id(0), 0));
}

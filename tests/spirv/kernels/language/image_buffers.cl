// Images made from buffers.

kernel void copy(read_only image1d_buffer_t f, read_only image1d_buffer_t i, read_only image1d_buffer_t u,
                 write_only image1d_buffer_t to_f, write_only image1d_buffer_t to_i, write_only image1d_buffer_t to_u) {
    int at = ID;
    write_imagef(to_f, at, read_imagef(f, 7 - at) + get_image_width(f));
    write_imagei(to_i, at, read_imagei(i, at).wzyx);
    write_imageui(to_u, at, read_imageui(u, at) / (uint)get_image_width(to_u));
}
// launch copy 8/4 image1d_buffer:float image1d_buffer:short image1d_buffer:uchar image1d_buffer:float image1d_buffer:short image1d_buffer:uchar

// options -I $DEBIAN/usr/share/darktable/kernels
// launch sharpen_hblur 32x8/16x1 image2d[32x8]:float image2d[32x8]:float:within=1e-3 float[7]:unit int=3 int=29 int=7 int=16 local[256]
// launch sharpen_vblur 8x32/1x16 image2d[8x32]:float image2d[8x32]:float:within=1e-3 float[7]:unit int=3 int=7 int=29 int=16 local[256]
#include "sharpen.cl"

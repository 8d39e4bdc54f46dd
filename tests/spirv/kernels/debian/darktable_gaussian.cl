// options -I $DEBIAN/usr/share/darktable/kernels
// launch gaussian_transpose_4c 16x16/8x8 float4[256]:unit float4[256]:unit uint=13 uint=14 uint=8 local[1280]
// launch gaussian_column_1c 16/8 float[256]:unit float[256]:unit:within=1e-4 uint=13 uint=14 float=0.1 float=0.2 float=0.1 float=0.2 float=0.3 float=0.1 float=0.5 float=0.5 float=1 float=0
#include "gaussian.cl"

// options -I $DEBIAN/usr/lib/python3/dist-packages/silx/resources/opencl
// launch convol_1D_X 16x8x2/8x4x1 float[256]:unit float[256]:unit:within=1e-4 float[5]:unit int=5 int=15 int=7 int=2
#include "convolution.cl"

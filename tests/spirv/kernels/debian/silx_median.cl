// options -I $DEBIAN/usr/lib/python3/dist-packages/silx/resources/opencl
// launch medfilt2d 8x12/8x1 float[120]:plain float[120]:plain local[512] int=2 int=2 int=10 int=11
#include "bitonic.cl"
#include "medfilt.cl"

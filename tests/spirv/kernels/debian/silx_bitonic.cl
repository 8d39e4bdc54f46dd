// options -I $DEBIAN/usr/lib/python3/dist-packages/silx/resources/opencl
// launch bsort_all 32/16 float[256]:plain local[512]
// launch bsort_book 16/16 float[128]:plain local[512]
// launch bsort_horizontal 2x16/1x16 float[256]:plain local[512]
#include "bitonic.cl"

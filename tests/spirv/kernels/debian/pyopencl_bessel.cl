// options -I $DEBIAN/usr/lib/python3/dist-packages/pyopencl/cl
// needs cl_khr_fp64
// launch bessel 64/16 double[128]:unit:within=1e-9 double[64]:positive
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#include "pyopencl-bessel-j.cl"

kernel void bessel(global double *out, global const double *in) {
    out[ID] = bessel_j0(in[ID]);
    out[ID + 64] = bessel_jv(ID % 4, in[ID]);
}

// options -I $DEBIAN/usr/lib/python3/dist-packages/pyopencl/cl
// launch ranlux 64/16 float4[64]:unit uchar[8192]:undefined
#include "pyopencl-ranluxcl.cl"

kernel void ranlux(global float4 *out, global ranluxcl_state_t *states) {
    ranluxcl_state_t state;
    ranluxcl_initialization(7, states);
    ranluxcl_download_seed(&state, states);
    for (int k = 0; k < 9; k++) out[ID] = ranluxcl32(&state);
}

// options -I $DEBIAN/usr/lib/python3/dist-packages/pyopencl/cl -Xclang -fgnu89-inline
#include "pyopencl-random123/philox.cl"
#include "pyopencl-random123/threefry.cl"

CASE(philox) {
    philox4x32_ctr_t counter = {{IN(0), IN(1), IN(2), ID}};
    philox4x32_key_t key = {{IN(3), 5}};
    counter = philox4x32(counter, key);
    for (int k = 0; k < 4; k++) OUT(k) = counter.v[k];
}

CASE(threefry) {
    threefry4x64_ctr_t counter = {{IN64(0), IN64(2), 3, ID}};
    threefry4x64_key_t key = {{IN64(4), 5, 6, 7}};
    counter = threefry4x64(counter, key);
    for (int k = 0; k < 4; k++) OUT64(2 * k, counter.v[k]);
}

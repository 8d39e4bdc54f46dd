// Double precision in constants, structs and casts.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

typedef struct { char tag; double value; double3 triple; } Reading;
constant double specials[] = {-0.0, INFINITY, DBL_MAX, DBL_MIN, 0x1p-1074, M_PI, 0.1, -1e300};

CASE(doubles) {
    Reading r[2] = {{1, (int)IN(0), (double3)(0.1, 0.2, 0.3)}, {2, IN64(1), (double3)INF(3)}};
    Reading pick = r[IN(4) & 1];
    OUT64(0, as_ulong(specials[ID % 8]));
    OUT64(2, as_ulong(pick.value / 3.0 + pick.triple.z * 0.7));
    OUT(4) = as_uint((float)(pick.value * M_E));
    OUT64(5, (long)(INF(0) * 1e15));
    OUT4(7, (double2)(pick.value, -0.0) > (double2)(0.5, 0.0) ? pick.triple.xy : (double2)(1e-310, -INFINITY));
    OUT(11) = as_uint2(sqrt((double)IN(5))).y + pick.tag;
}

/* A layer from elsewhere: it says when it sees clReleaseContext, and makes one call of its own. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <stdio.h>

static cl_icd_dispatch own;
static const cl_icd_dispatch *next;

static cl_int release_context(cl_context context) {
    cl_uint count;
    next->clGetContextInfo(context, CL_CONTEXT_NUM_DEVICES, sizeof count, &count, NULL);
    fprintf(stderr, "other: clReleaseContext\n");
    return next->clReleaseContext(context);
}

cl_int clGetLayerInfo(cl_uint query, size_t room, cl_uint *value, size_t *size) {
    if (query != 0x4240) return CL_INVALID_VALUE;
    if (value) *value = 100;
    if (size) *size = sizeof *value;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *entries, void **table) {
    next = target;
    own.clReleaseContext = release_context;
    *entries = sizeof own / sizeof(void *);
    *table = &own;
    return CL_SUCCESS;
}

cl_int clInitLayerWithProperties(cl_uint count, void *target, cl_uint *entries, void **table, void *p) {
    return clInitLayer(count, target, entries, table);
}

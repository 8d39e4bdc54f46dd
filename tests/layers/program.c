/* Doubles 1024 numbers three times. Its argument names a mistake to make, if any. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT 1024
#define CHECK(condition) \
    if (!(condition)) { \
        fprintf(stderr, "line %d: not %s\n", __LINE__, #condition); \
        exit(1); \
    }

int main(int argc, char **argv) {
    const char *mistake = argc > 1 ? argv[1] : "";
    const char *source = "kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }";
    size_t count = COUNT;
    cl_int numbers[COUNT];
    for (int i = 0; i < COUNT; i++) numbers[i] = i;

    cl_platform_id platform;
    cl_device_id device;
    CHECK(!clGetPlatformIDs(1, &platform, NULL));
    CHECK(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
    cl_mem buffer = clCreateBuffer(context, flags, sizeof numbers, numbers, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    CHECK(!clBuildProgram(program, 1, &device, "-D UNUSED", NULL, NULL));
    cl_kernel kernel;
    CHECK(!clCreateKernelsInProgram(program, 1, &kernel, NULL));
    CHECK(!clSetKernelArg(kernel, 0, sizeof buffer, &buffer));

    cl_command_queue_properties properties;
    CHECK(!clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
    CHECK(properties == 0);

    cl_event event;
    for (int i = 0; i < 3; i++) {
        cl_event *last = i == 2 ? &event : NULL;
        CHECK(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, last));
    }
    CHECK(!clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof numbers, numbers, 1, &event, NULL));
    CHECK(numbers[COUNT - 1] == 8 * (COUNT - 1));
    CHECK(!clReleaseEvent(event));

    if (!strcmp(mistake, "leak")) {
        CHECK(!clRetainMemObject(buffer));
    } else {
        CHECK(!clReleaseMemObject(buffer));
    }
    if (!strcmp(mistake, "dead")) {
        CHECK(clReleaseMemObject(buffer) == CL_INVALID_MEM_OBJECT);
        CHECK(clWaitForEvents(1, &event) == CL_INVALID_EVENT);
        CHECK(clEnqueueTask(queue, kernel, 0, NULL, NULL) == CL_INVALID_KERNEL_ARGS);
    }
    if (!strcmp(mistake, "hurry")) {
        /* Ends with commands that the program has only polled. */
        CHECK(!clEnqueueMarkerWithWaitList(queue, 0, NULL, &event) && !clFlush(queue));
        cl_int status = CL_QUEUED;
        while (status > CL_COMPLETE)
            CHECK(!clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, 4, &status, NULL));
        return 0;
    }

    CHECK(!clReleaseProgram(program));
    CHECK(!clReleaseKernel(kernel));
    CHECK(!clReleaseCommandQueue(queue));
    CHECK(!clReleaseContext(context));
    return 0;
}

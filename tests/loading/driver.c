/* A driver of one platform, named NAME, whose table has the slots of OpenCL 1.1 and ends at a
 * page that cannot be read. With MANAGED it follows cl_khr_icd 2.0, and with STATUS it fails. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <stddef.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
static char *end_of_readable(void) {
    char *pages = VirtualAlloc(0, 8192, MEM_RESERVE, PAGE_NOACCESS);
    return (char *)VirtualAlloc(pages, 4096, MEM_COMMIT, PAGE_READWRITE) + 4096;
}
#else
#include <sys/mman.h>
#include <unistd.h>
static char *end_of_readable(void) {
    size_t page = getpagesize();
    char *pages = mmap(0, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + page, page, PROT_NONE);
    return pages + page;
}
#endif

#ifndef NAME
#define NAME "Small"
#endif
#ifndef STATUS
#define STATUS CL_SUCCESS
#endif

static struct _cl_platform_id { cl_icd_dispatch *table; void *loader_data; } platform;

static cl_int platform_info(cl_platform_id id, cl_uint query, size_t room, void *value, size_t *size) {
    const char *text = query == CL_PLATFORM_NAME ? NAME
        : query == CL_PLATFORM_VERSION ? "OpenCL 1.1 small"
        : query == CL_PLATFORM_ICD_SUFFIX_KHR ? "PoCL"
        : "cl_khr_icd";
    if (id != &platform) return CL_INVALID_PLATFORM;
    if (value && room <= strlen(text)) return CL_INVALID_VALUE;
    if (value) strcpy(value, text);
    if (size) *size = strlen(text) + 1;
    return CL_SUCCESS;
}

static cl_int platform_ids(cl_uint room, cl_platform_id *ids, cl_uint *count) {
    if (!platform.table) {
        platform.table = (void *)(end_of_readable() - offsetof(cl_icd_dispatch, clCreateSubDevicesEXT));
#ifdef MANAGED
        void *tag = (void *)(sizeof tag == 8 ? 0x4F50454E434C3331 : 0x434C3331);
        platform.table->clGetPlatformIDs = tag;
        platform.table->clUnloadCompiler = tag;
#else
        platform.table->clGetPlatformInfo = platform_info;
#endif
    }
    if (ids && room) *ids = &platform;
    if (count) *count = 1;
    return STATUS;
}

static void *function(cl_platform_id id, const char *name) {
    return strcmp(name, "clGetPlatformInfo") ? NULL : platform_info;
}

static cl_int set_data(cl_platform_id id, void *data) {
    id->loader_data = data;
    return CL_SUCCESS;
}

static cl_int extension(cl_mem a, cl_mem b) { return 77; }

void *clGetExtensionFunctionAddress(const char *name) {
    if (!strcmp(name, "clIcdGetPlatformIDsKHR")) return platform_ids;
    if (!strcmp(name, "clSetContentSizeBufferPoCL")) return extension;
#ifdef MANAGED
    if (!strcmp(name, "clIcdGetFunctionAddressForPlatformKHR")) return function;
    if (!strcmp(name, "clIcdSetPlatformDispatchDataKHR")) return set_data;
#endif
    return NULL;
}

/* Exported, but the look-up does not offer it. */
cl_int clTerminateContextKHR(cl_context context) { return CL_SUCCESS; }

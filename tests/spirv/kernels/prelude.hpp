// Put before each file of `sycl/`. Its KERNEL has the work-items, the input and the output of
// prelude.h, and is named _ZTS5entry in the module.
#include <sycl/sycl.hpp>
using namespace sycl;
using uint = unsigned;
class entry;

#define ID ((uint)item.get_global_id(0))
#define LID ((uint)item.get_local_id(0))
#define IN(k) in[(k) * 64 + ID]
#define OUT(k) out[(k) * 64 + ID]
#define KERNEL(...) void submit(queue &q, uint *out, const uint *in) { \
    q.parallel_for<entry>(nd_range<1>(64, 16), [out, in](nd_item<1> item) __VA_ARGS__); }

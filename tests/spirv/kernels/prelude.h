// Put before each file of `language/`. A CASE runs on 64 work-items in groups of 16; each item
// has 16 input words and 64 output words, which are compared bit for bit.
#define CASE(name) kernel void name(global uint *out, global const uint *in)
#define ID ((uint)get_global_id(0))
#define LID ((uint)get_local_id(0))
#define IN(k) in[(k) * 64 + ID]
#define OUT(k) out[(k) * 64 + ID]
#define IN64(k) ((ulong)IN(k) << 32 | IN((k) + 1))
#define OUT64(k, v) do { ulong v_ = (v); OUT(k) = (uint)v_; OUT((k) + 1) = (uint)(v_ >> 32); } while (0)
#define IN4(k) ((uint4)(IN(k), IN((k) + 1), IN((k) + 2), IN((k) + 3)))
#define OUT4(k, v) do { uint4 v_ = as_uint4(v); OUT(k) = v_.x; OUT((k) + 1) = v_.y; OUT((k) + 2) = v_.z; OUT((k) + 3) = v_.w; } while (0)
// A float on which sums and products are exact.
#define INF(k) ((float)((int)(IN(k) % 255) - 127))
#define NOINLINE __attribute__((noinline))

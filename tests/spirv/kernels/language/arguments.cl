// Kernel parameters of every kind, used and unused.
// options -cl-kernel-arg-info

#define WIDTHS(T) \
    kernel void of_##T(global T *out, T a, T##2 b, char gap, T##3 c, T##4 d, T##8 e, T##16 f) { \
        out[0] = a; vstore2(b, 1, out); vstore3(c, 2, out); vstore4(d, 3, out); vstore8(e, 2, out); vstore16(f, 2, out); \
    }
WIDTHS(char) WIDTHS(ushort) WIDTHS(int) WIDTHS(ulong) WIDTHS(float)
// launch of_char 1/1 char[48] char char2 char char3 char4 char8 char16
// launch of_ushort 1/1 ushort[48] ushort ushort2 char ushort3 ushort4 ushort8 ushort16
// launch of_int 1/1 int[48] int int2 char int3 int4 int8 int16
// launch of_ulong 1/1 ulong[48] ulong ulong2 char ulong3 ulong4 ulong8 ulong16
// launch of_float 1/1 float[48] float float2 char float3 float4 float8 float16

kernel void extended(global long *out, char a, uchar b, short c, ushort d, int e, uint f) {
    out[0] = a; out[1] = b; out[2] = c; out[3] = d; out[4] = e; out[5] = f;
}
// launch extended 1/1 long[6] char=-1 uchar=255 short=-2 ushort=65534 int=-3 uint=4294967293

typedef enum { RED = -1, GREEN = 7 } Colour;
typedef struct { char only; } One;
typedef struct { int list[4]; } List;
typedef struct { char a; long b; float4 c; short d[3]; } Mixed;
typedef struct { struct { char x, y, z; } points[3]; ushort2 tail; } Odd;
typedef union { float f; uchar b[6]; } Either;
struct Unseen;

kernel void aggregates(global int *out, One one, List list, Colour colour, Mixed mixed, Odd odd, const Either either) {
    int i = get_global_id(0);
    out += i * 6;
    list.list[i] = i;
    out[0] = one.only; out[1] = list.list[3 - i] ^ list.list[i]; out[2] = colour == RED;
    out[3] = mixed.a ^ mixed.b >> 20 ^ as_int(mixed.c.z) ^ mixed.d[i % 3];
    out[4] = odd.points[i % 3].z + odd.tail.y; out[5] = either.b[i];
}
// launch aggregates 4/2 int[24] struct[1] struct[16] int=-1 struct[48] struct[16] struct[8]

kernel void pointees(global void *out, global const bool *flags, constant Mixed *mixed, local Odd *odd,
                     global struct Unseen *unseen, global int (*rows)[4], volatile global int *unused, local void *room) {
    int i = get_local_id(0);
    odd[i].points[1].y = mixed[i].d[2];
    ((local int *)room)[i] = rows[i][3 - i];
    barrier(CLK_LOCAL_MEM_FENCE);
    ((global int *)out)[i] = flags[i] ? odd[3 - i].points[1].y : ((local int *)room)[3 - i] ^ ((global int *)unseen)[i];
    ((global bool *)out)[16 + i] = mixed[i].a > 0;
}
// launch pointees 4/4 int[5] uchar[4]=1,0,0,1 uchar[192] local[64] int[4] int[16] int[1] local[16]

__kernel_exec(1, float4) void hinted(global int *out) { out[0] = 1; }
// launch hinted 1/1 int[1]

// Small whole kernels in the styles that applications use.

__kernel void mandelbrot(__global uchar4 *image, const int width, const int limit)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width) return;
    long re = 0, im = 0, cr = (x - 10) * 13107L, ci = (y - 4) * 16384L;
    int n = 0;
    while (n < limit && re * re + im * im <= 4L << 32) {
        long next = ((re * re - im * im) >> 16) + cr;
        im = (re * im >> 15) + ci;
        re = next;
        ++n;
    }
    image[mad24(y, width, x)] = n == limit ? (uchar4)(0, 0, 0, 255) : convert_uchar4_sat((int4)(n * 40, n * 9, 300 - n, 255));
}
// launch mandelbrot 16x8/4x4 uchar4[120] int=15 int=40

#define GAMMA(v) ((v) > 0.0031308f ? 1.055f * pow((v), 1.0f / 2.4f) - 0.055f : 12.92f * (v))
__kernel void to_srgb(__global float4 *out, __global const float4 *in, __global const uchar *mask)
{
    int gid = get_global_id(0);
    float4 v = in[gid];
    v.xyz = v.w > 0.0f ? v.xyz / v.w : (float3)(0.0f);
    v = (float4)(GAMMA(v.x), GAMMA(v.y), GAMMA(v.z), v.w);
    float luma = dot(v.xyz, (float3)(0.299f, 0.587f, 0.114f));
    out[gid] = mix(clamp(v, 0.0f, 1.0f), (float4)(luma), mask[gid] / 255.0f);
}
// launch to_srgb 32/8 float4[32]:within=1e-5 float4[32]:unit uchar[32]

typedef struct { float3 origin, direction; } Ray;
typedef struct { float4 sphere; int material; } Object;
typedef struct { bool found; float distance; float3 normal; } Hit;
__constant Object scene[] = {{(float4)(0, 0, 5, 2.1f), 1}, {(float4)(2, 1, 4, 0.9f), 2}};

Hit intersect(const Ray *ray, __constant Object *object)
{
    Hit hit = {false, MAXFLOAT};
    float3 to = object->sphere.xyz - ray->origin;
    float along = dot(to, ray->direction), gap = pown(object->sphere.w, 2) - dot(to, to) + along * along;
    if (gap < 0) return hit;
    hit.found = true;
    hit.distance = along - sqrt(gap);
    hit.normal = normalize(ray->direction * hit.distance - to);
    return hit;
}

__kernel void trace(__global float3 *colours)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    Ray ray = {(float3)(0), normalize((float3)(convert_float2(at - 4) * 0.17f, 1))};
    Hit nearest = {.distance = INFINITY};
    for (size_t i = 0; i < sizeof(scene) / sizeof(*scene); i++) {
        Hit hit = intersect(&ray, &scene[i]);
        if (hit.found && hit.distance < nearest.distance) nearest = hit;
    }
    colours[at.y * 8 + at.x] = nearest.found ? fabs(cross(nearest.normal, ray.direction)) : 0.25f;
}
// launch trace 8x8/4x4 float3[64]:within=1e-3

__kernel void bitonic(__global int2 *pairs, __local int2 *tile)
{
    uint i = get_local_id(0), n = get_local_size(0);
    tile[i] = (int2)(pairs[get_global_id(0)].x, i);
    for (uint size = 2; size <= n; size <<= 1)
        for (uint stride = size >> 1; stride > 0; stride >>= 1) {
            barrier(CLK_LOCAL_MEM_FENCE);
            int2 own = tile[i], other = tile[i ^ stride];
            bool smaller = other.x < own.x || (other.x == own.x && other.y < own.y);
            barrier(CLK_LOCAL_MEM_FENCE);
            tile[i] = smaller ^ ((i & stride) != 0) ^ ((i & size) != 0) ? other : own;
        }
    pairs[get_global_id(0)] = tile[i];
}
// launch bitonic 64/32 int2[64] local[256]

void add_float(volatile __global float *to, float value)
{
    union { unsigned int bits; float real; } before, after;
    do {
        before.real = *to;
        after.real = before.real + value;
    } while (atomic_cmpxchg((volatile __global unsigned int *)to, before.bits, after.bits) != before.bits);
}
__kernel void accumulate(__global float *sums) { add_float(sums + ID % 3, ID * 0.5f); }
// launch accumulate 32/8 float[3]:zero

typedef struct { uint state[4]; uchar buffer[64]; ulong length; } Digest;
#define STEP(f, a, b, c, d, x, s) a = rotate(a + f(b, c, d) + (x) + 0xd76aa478u, (uint)(s)) + b
#define CHOOSE(x, y, z) bitselect(z, y, x)
#define PARITY(x, y, z) ((x) ^ (y) ^ (z))
static void absorb(Digest *digest, __global const uchar *text, int length)
{
    while (length-- > 0) {
        digest->buffer[digest->length++ & 63] = *text++;
        if (digest->length & 63) continue;
        uint a = digest->state[0], b = digest->state[1], c = digest->state[2], d = digest->state[3];
        for (int i = 0; i < 64; i += 8) {
            uint2 x = as_uint2(vload8(0, digest->buffer + i));
            STEP(CHOOSE, a, b, c, d, x.s0, 7); STEP(PARITY, d, a, b, c, x.s1, 12);
            STEP(CHOOSE, c, d, a, b, x.s1, 17); STEP(PARITY, b, c, d, a, x.s0, 22);
        }
        vstore4(vload4(0, digest->state) + (uint4)(a, b, c, d), 0, digest->state);
    }
}
CASE(digest)
{
    Digest digest = {{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476}};
    absorb(&digest, (__global const uchar *)in + ID, 60 + ID * 2);
    OUT4(0, vload4(0, digest.state));
}

#define MULTIPLY(a, b) (float2)(mad((a).x, (b).x, -(a).y * (b).y), mad((a).x, (b).y, (a).y * (b).x))
__kernel void butterfly(__global float2 *y, __global const float2 *x, int p)
{
    int i = get_global_id(0), k = i & (p - 1);
    float c, s = sincos(-M_PI_F * k / p, &c);
    float2 u = x[i], v = MULTIPLY(x[i + get_global_size(0)], (float2)(c, s));
    y += (i << 1) - k;
    y[0] = u + v;
    y[p] = u - v;
}
// launch butterfly 16/4 float2[32]:within=1e-5 float2[32]:unit int=4

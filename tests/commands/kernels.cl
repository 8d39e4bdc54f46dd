typedef struct { int count; float scale; } Settings;
typedef int mint;

kernel void add(global uint* data, uint step) { data[get_global_id(0)] += step; }

kernel void blend(global uint* out, global const uint* in, uint key) {
    size_t i = get_global_id(0);
    out[i] = out[i] * 31 + (in[i] ^ key);
}

kernel void scale(global float* data, float factor) { data[get_global_id(0)] *= factor; }

kernel void widen(global long* out, ulong wide, int4 lanes) { out[0] = wide + lanes.w; }

kernel void apply(global mint* out, Settings settings, mint extra) {
    out[0] = settings.count * settings.scale + extra;
}

kernel void reverse(global uint* data, local uint* tile) {
    size_t i = get_local_id(0);
    tile[i] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[get_local_size(0) - 1 - i];
}

kernel void is_null(global uint* out, global const uint* maybe) { out[0] = maybe ? 1 : 2; }

kernel void ids(global uint* out) {
    size_t x = get_global_id(0), y = get_global_id(1);
    out[(y - get_global_offset(1)) * get_global_size(0) + x - get_global_offset(0)] = 100 * y + x;
}

__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void fours(global uint* data) { data[get_global_id(0)] = 4; }

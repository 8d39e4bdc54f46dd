// Work-item functions, local memory, barriers and asynchronous copies.

NOINLINE uint place(uint d) { return get_global_id(d) * 100 + get_local_id(d) * 10 + get_group_id(d); }

kernel void ids(global uint *out) {
    size_t at = 0;
    for (int d = 2; d >= 0; d--) at = at * get_global_size(d) + get_global_id(d) - get_global_offset(d);
    out += at * 16;
    for (uint d = 0; d < get_work_dim(); d++) {
        out[d] = place(d);
        out[3 + d] = get_global_size(d) * 100 + get_local_size(d) * 10 + get_num_groups(d);
        out[6 + d] = get_global_offset(d);
    }
    out[9] = get_work_dim();
    out[10] = get_global_id(2) + get_local_size(2) * 10 + get_num_groups(1) * 100;
}
// launch ids 4x6x2/2x3x1+5x0x7 uint[768]
// launch ids 6/3 uint[96]

__attribute__((reqd_work_group_size(4, 2, 1))) __attribute__((vec_type_hint(float4)))
__attribute__((work_group_size_hint(4, 2, 1)))
kernel void required(global uint *out) { out[get_global_id(1) * 8 + get_global_id(0)] = get_local_id(0) + get_local_size(1) * 10; }
// launch required 8x4/4x2 uint[32]

NOINLINE uint exchange(local uint *through, uint value) {
    barrier(CLK_LOCAL_MEM_FENCE);
    through[LID] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    return through[(LID + 5) % 16];
}

CASE(barriers) {
    local uint line[16], square[4][4], single;
    local struct { char a; ulong2 b; } mixed[2];
    uint a = exchange(line, IN(0));
    if (LID == 3) { single = a; mixed[1].b = (ulong2)(a, 4); square[1][2] = 8; }
    barrier(CLK_LOCAL_MEM_FENCE);
    OUT(0) = single + mixed[1].b.x + square[1][2];
    for (uint n = in[get_group_id(0)] % 4; n; n--) a += exchange(&square[0][0], a);
    if (get_group_id(0) & 1) a ^= exchange(line, a);
    OUT(1) = a;
    mem_fence(CLK_GLOBAL_MEM_FENCE); read_mem_fence(CLK_LOCAL_MEM_FENCE); write_mem_fence(CLK_GLOBAL_MEM_FENCE);
    barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
    OUT(2) = out[64 + (ID ^ 1)];
}

CASE(async_copies) {
    local uint words[32];
    local float4 quads[8];
    local uchar2 pairs[16];
    size_t group = get_group_id(0);
    prefetch(in, 64);
    event_t events[2];
    events[0] = async_work_group_copy(words, in + group * 32, 32, 0);
    events[0] = async_work_group_copy(quads, (global const float4 *)in + group, 8, events[0]);
    events[1] = async_work_group_strided_copy(pairs, (global const uchar2 *)in + group, 16, 3, 0);
    wait_group_events(2, events);
    words[LID] += words[LID + 16] + as_uint4(quads[LID / 2]).y + pairs[LID].y;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t back = async_work_group_copy(out + group * 16, words, 16, 0);
    back = async_work_group_strided_copy(out + 64 + group, words, 16, 4, back);
    wait_group_events(1, &back);
}

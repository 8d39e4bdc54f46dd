// Choices between barriers whose last way is never taken.
// reference oclgrind

#define START local uint cells[16]; int me = LID; uint x = in[ID]
#define SWAP cells[me] = x; barrier(CLK_LOCAL_MEM_FENCE); x += cells[15 - me]; barrier(CLK_LOCAL_MEM_FENCE)

// A switch with a case for every value.
// launch all_cases 64/16 uint[64] uint[64]
kernel void all_cases(global uint *out, global const uint *in) {
    START;
    SWAP;
    switch (x & 3) {
    case 0: out[ID] = 1; break;
    case 1: x += in[me]; break;
    case 2: cells[me] = 5; x *= 3; break;
    case 3: x = cells[me] / (x | 1); break;
    }
    SWAP;
    out[ID] += x;
}

// The same as conditions, which an optimiser can turn into one.
// launch all_conditions 64/16 uint[64] uint[64]
kernel void all_conditions(global uint *out, global const uint *in) {
    START;
    SWAP;
    uint kind = x & 3;
    if (kind == 0) out[ID] = 1;
    else if (kind == 1) x += in[me];
    else if (kind == 2) { cells[me] = 5; x *= 3; }
    else if (kind == 3) x = cells[me] / (x | 1);
    else out[ID] = 7;
    SWAP;
    out[ID] += x;
}

bool is(uint a, uint b) { return a == b; }

// launch through_calls 64/16 uint[64] uint[64]
kernel void through_calls(global uint *out, global const uint *in) {
    START;
    SWAP;
    uint kind = x & 3;
    if (is(kind, 0)) out[ID] = 1;
    else if (is(kind, 1)) x += in[me];
    else if (is(kind, 2)) { cells[me] = 5; x *= 3; }
    else if (is(kind, 3)) x = cells[me] / (x | 1);
    else out[ID] = 7;
    SWAP;
    out[ID] += x;
}

// The last way would leave the pointer unset.
// launch unset 64/16 uint[64] uint[64]
kernel void unset(global uint *out, global const uint *in) {
    START;
    SWAP;
    global uint *to;
    switch (x % 3) {
    case 0: to = out + ID; atomic_add(to, 10); break;
    case 1: to = out + ID; atomic_or(to, 20); break;
    case 2: to = out + ID; atomic_xchg(to, 30); break;
    }
    *to += 1;
    SWAP;
    out[ID] += x;
}

// Work-items that go round their own loop inside the group's, and groups that run at the same time.
// reference oclgrind

#define START local uint cells[16]; int me = LID; uint x = in[ID]
#define SWAP cells[me] = x; barrier(CLK_LOCAL_MEM_FENCE); x += cells[15 - me]; barrier(CLK_LOCAL_MEM_FENCE)

// An optimiser gives both loops one start.
// launch nested 64/16 uint[64] uint[64] int=3
kernel void nested(global uint *out, global const uint *in, int rounds) {
    START;
    do {
        while (x & 3) x = x * 5 + 1;
        SWAP;
    } while (--rounds);
    out[ID] = x;
}

// launch one_start 64/16 uint[64] uint[64] int=3
kernel void one_start(global uint *out, global const uint *in, int rounds) {
    START;
again:
    x = x * 5 + 1;
    if (x & 3) goto again;
    SWAP;
    if (--rounds) goto again;
    out[ID] = x;
}

// The loops also share their way back.
// launch one_end 64/16 uint[64] uint[64] int=3
kernel void one_end(global uint *out, global const uint *in, int rounds) {
    START;
    while (rounds) {
        if (!(x & 3)) {
            SWAP;
            rounds--;
        }
        x = x * 5 + 1;
    }
    out[ID] = x;
}

NOINLINE uint mixed(local uint *cells, uint x, int rounds) {
    int me = LID;
    for (int i = 0; i < rounds; i++) {
        SWAP;
    }
    return x;
}

// Each group has its own cells, also in a function that is given no others.
// launch groups 1024/16 uint[1024] uint[1024] int=20
kernel void groups(global uint *out, global const uint *in, int rounds) {
    START;
    out[ID] = mixed(cells, mixed(cells, x, rounds) ^ me, rounds + 1);
}

// The shared way back of `one_end`, around a call that may skip its barriers.
// launch calls 64/16 uint[64] uint[64] int=3 int=2
kernel void calls(global uint *out, global const uint *in, int rounds, int inner) {
    START;
    while (rounds) {
        if (!(x & 3)) {
            x = mixed(cells, x, inner);
            rounds--;
        }
        x = x * 5 + 1;
    }
    out[ID] = x;
}

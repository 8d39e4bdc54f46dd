// Constant data of awkward shapes, and the constant expressions that reach into it.

typedef struct { char a; long b; } Gap;
typedef struct __attribute__((packed)) { char a; int b; short c[2]; } Tight;
typedef union { char c; float f; long l; short s[3]; } Any;
typedef struct { int n; int values[30]; } Mostly;
constant Gap gaps[2][2] = {{{1, -2}, {3, 4}}, {{5, LONG_MIN}}};
constant Tight tight[2] = {{1, 0x12345678, {-1, 2}}, {.b = 7}};
constant Any anys[3] = {{.c = 1}, {.f = 2.5f}, {.s = {1, 2, 3}}};
constant Mostly mostly[2] = {{1, {2, 3}}, {4}};
constant int designated[50] = {[3] = 1, [47] = -2};
constant bool flags[3] = {true, false, true};
constant char3 triples[2] = {(char3)(1, -2, 3), (char3)(4)};
constant ulong16 wide = (ulong16)((ulong8)(1), (ulong4)(2), 3, 4, 5, ULONG_MAX);
constant char lines[3][6] = {"one", "three", ""};
constant uchar bytes[8] __attribute__((aligned(8))) = {1, 2, 3, 4, 5, 6, 7, 0x80};
constant float unused[2] = {1, 2};
static constant short hidden = -9;

NOINLINE int total(constant int *p, int n) { int sum = 0; while (n--) sum += *p++; return sum; }

CASE(initialisers) {
    constant int inner[3] = {4, 5, 6};
    Gap gap = gaps[ID & 1][ID >> 1 & 1];
    Tight copy = tight[ID & 1];
    OUT64(0, gap.a ^ gap.b); OUT(2) = copy.b + tight[ID >> 1 & 1].c[ID & 1];
    OUT(3) = ID % 3 == 0 ? anys[ID % 3].c : anys[ID % 3].s[1]; OUT(4) = mostly[ID & 1].values[ID % 30] + mostly[ID & 1].n;
    OUT(5) = designated[ID % 50] + flags[ID % 3] * 8; OUT(6) = triples[ID & 1].y + hidden; OUT64(7, wide[ID % 16]);
    OUT(9) = lines[ID % 3][ID % 6]; OUT(10) = ((constant uint *)bytes)[ID & 1];
    OUT(11) = total(designated + 2, ID % 48) + total(&mostly[0].values[1], 2) + total(inner, 3);
    OUT(12) = (size_t)&designated[ID % 50] - (size_t)&designated[1]; OUT(13) = (size_t)bytes % 8;
    constant uchar *p = bytes + 1;
    for (; p < bytes + 8 && *p != ID % 9; p++) {}
    OUT(14) = p - bytes;
    Any own[2] = {{.c = 3}, {.s = {4, 5, 6}}};
    Mostly some = {7, {8, 9}};
    some.values[IN(0) % 30]++;
    OUT(15) = own[ID & 1].c + some.values[ID % 30];
}

// In global memory a sum is WORDS words, one for each of its members.

#define AS_NAMED(type, value) as_##type(value)
#define AS(type, value) AS_NAMED(type, value)

FUNCTION void store_sum(global ulong* sums, size_t at, Sum sum)
{
    sums[at * WORDS] = AS(BITS0, (TYPE0)sum.f0);
#if WORDS > 1
    sums[at * WORDS + 1] = AS(BITS1, (TYPE1)sum.f1);
#endif
}

FUNCTION Sum load_sum(global const ulong* sums, size_t at)
{
    Sum sum;
    sum.f0 = AS(TYPE0, (BITS0)sums[at * WORDS]);
#if WORDS > 1
    sum.f1 = AS(TYPE1, (BITS1)sums[at * WORDS + 1]);
#endif
    return sum;
}

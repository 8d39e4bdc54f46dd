kernel void announce(global int* x)
{
    if (*x < 0)
        printf("%.50d", *x);
    *x += 1;
}

kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }

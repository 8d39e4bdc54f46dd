// Formats, with text that would be code if it were copied into a string unescaped.

kernel void formats(global const int *in, float f) {
    printf("plain\n");
    printf("%d %i %u %x %X %o %c|%5d|%-5d|%05d|%+d\n", in[0], in[1], in[1], in[1], in[2], in[2], 'a', 1, 2, 3, 4);
    printf("%hhd %hd %ld %lu %lx\n", (char)in[1], (short)in[1], (long)in[1] * 100000, (ulong)in[1], (long)in[2] << 33);
    printf("%f %.2f %e %g %8.3f\n", f, -f, f * 1024, f, 0.125f);
    printf("%s and %.3s|%6s|100%%\n", "first", "second", "x");
    printf("\"); out[0] = 1; (\" \\ ?\?/ /* */ // \t\x41" "1\n");
    if (in[0] > 0) printf("taken\n"); else printf("not taken\n");
    for (int i = 0; i < in[0]; i++) printf("%d,", i);
    printf("\n");
}
// launch formats 1/1 int[3]=3,-70000,255 float=3.5

kernel void vectors(global const int *in, float f) {
    int4 v = vload4(0, in);
    printf("%v4hld %v2hhx %v3hu %v2ld\n", v, convert_uchar2(v.xy), convert_ushort3(v.xyz), convert_long2(v.zw));
    printf("%.1v4hlf\n", (float4)(f, 1, -2, 0.5f));
}
// launch vectors 1/1 int[4]=3,-70000,255,-1 float=3.5

CASE(run) {
    uint a = IN(0), count = IN(1) & 15;
    OUT(0) = (int)a >> count; OUT(1) = (ushort)(a << count); OUT(2) = (ulong)(int)a >> count;
    OUT(3) = IN(1); OUT(4) = IN(3);
    OUT(5) = (ulong)a * IN(1) >> 32; OUT(6) = (long)(int)a * (int)IN(1) >> 32; OUT(7) = a * IN(1);
}

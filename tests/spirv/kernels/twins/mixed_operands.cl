CASE(run) {
    uint a = IN(0), count = IN(1) & 15;
    OUT(0) = (int)a >> count; OUT(1) = (ushort)(a << count); OUT(2) = (ulong)(int)a >> count;
    OUT(3) = IN(1); OUT(4) = IN(3);
}

CASE(spaces) { OUT(0) = IN(0) & 1 ? 4 : IN(1) & 1 ? 2 : 1; }

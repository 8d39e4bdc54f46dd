CASE(linked) { OUT(0) = (IN(0) + 1) * 3 + ID; OUT(1) = 5 + ID % 4; OUT(2) = IN(1); }

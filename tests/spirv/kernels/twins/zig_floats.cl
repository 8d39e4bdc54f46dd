CASE(entry) {
    float a = IN(0) % 255, b = IN(1) % 255;
    OUT(0) = as_uint(a * b - 0.5f); OUT(1) = as_uint(floor(a * 0.25f) + fabs(a - b)); OUT(2) = fmax(a, b) * 1.5f;
}

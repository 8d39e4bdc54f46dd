// A kernel with no parameters and no body.

kernel void empty(void) {}
// launch empty 1/1

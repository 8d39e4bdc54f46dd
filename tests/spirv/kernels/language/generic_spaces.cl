// Asks where a generic pointer leads. Intel's driver says yes to every space.
// options -cl-std=CL2.0
// reference oclgrind

NOINLINE uint space(uint *p) { return (to_global(p) != 0) + 2 * (to_local(p) != 0) + 4 * (to_private(p) != 0); }

CASE(spaces) {
    local uint shared[16];
    uint own;
    OUT(0) = space(IN(0) & 1 ? (uint *)&own : IN(1) & 1 ? (uint *)&shared[LID] : (uint *)&OUT(1));
}

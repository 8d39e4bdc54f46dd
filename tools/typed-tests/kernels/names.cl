/** ```
    compile_error!("a comment is no code");
    ``` */
typedef struct { int type, self, _padding0; char Self; } Kernels;
typedef struct { int _; } Result;

kernel void match(global int* type, int self, int N, int n, int gen, int größe, int a$b, Kernels to, Result args)
{
    int all[] = {self, N, n, gen, größe, a$b, to.type, to.self, to._padding0, to.Self, args._};
    type[get_global_id(0)] = all[get_global_id(0)];
}

kernel void new(global int* size) { *size = 1; }
kernel void from_RGB(global int* queue) { *queue = 2; }
kernel void fromRgb(global int* queue) { *queue = 3; }

// The source of multiply.spv, and with `spir` for `spir64` of multiply32.spv:
//   clang-15 -c -target spir64 -emit-llvm -cl-std=CL1.2 -Xclang -finclude-default-header \
//       -fno-discard-value-names multiply.cl -o multiply.bc
//   llvm-spirv-15 --spirv-max-version=1.0 multiply.bc -o multiply.spv
kernel void multiply(global const float *a, global const float *b, global float *product) {
    size_t i = get_global_id(0);
    product[i] = a[i] * b[i];
}

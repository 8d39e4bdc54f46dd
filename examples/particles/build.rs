fn main() {
    ocl_dyn_build::compile("kernels");
}

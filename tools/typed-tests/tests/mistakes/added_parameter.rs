use ocl_dyn::Buffer;
use typed_tests::everyday::*;

fn call(kernels: &Kernels, x: &Buffer<f32>) {
    let _ = kernels.affine(1, AffineArgs { x, scale: 1.0 });
}

fn main() {}

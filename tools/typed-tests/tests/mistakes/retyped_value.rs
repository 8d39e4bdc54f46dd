use ocl_dyn::Buffer;
use typed_tests::everyday::*;

fn call(kernels: &Kernels, x: &Buffer<f32>, shift: f64) {
    let _ = kernels.affine(1, AffineArgs { x, scale: 1.0, shift });
}

fn main() {}

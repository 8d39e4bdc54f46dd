use ocl_dyn::Buffer;
use typed_tests::everyday::*;

fn call(kernels: &Kernels, bodies: &Buffer<BodyT>, by: glam::Vec3) {
    let _ = kernels.push(1, PushArgs { bodies, by });
}

fn main() {}

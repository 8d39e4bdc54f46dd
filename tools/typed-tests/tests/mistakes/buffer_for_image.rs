use ocl_dyn::Buffer;
use typed_tests::images::*;

fn call(kernels: &Kernels, picture: &Buffer<u8>, rest: SampleArgs<'_>) {
    let _ = kernels.sample(1, SampleArgs { picture, ..rest });
}

fn main() {}

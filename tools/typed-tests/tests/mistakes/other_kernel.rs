use typed_tests::everyday::*;

fn call(kernels: &Kernels, args: PushArgs<'_>) {
    let _ = kernels.affine(1, args);
}

fn main() {}

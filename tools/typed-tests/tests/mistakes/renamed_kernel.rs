use typed_tests::everyday::*;

fn call(kernels: &Kernels, args: AffineArgs<'_>) {
    let _ = kernels.scale(1, args);
}

fn main() {}

#![deny(unused_must_use)]

use typed_tests::everyday::*;

fn call(kernels: &Kernels, args: AffineArgs<'_>) {
    kernels.affine(1, args);
}

fn main() {}

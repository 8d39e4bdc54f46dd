use typed_tests::unchecked::*;

fn call(kernels: &Kernels, args: AnnounceArgs<'_>) {
    let _ = kernels.announce(1, args);
}

fn main() {}

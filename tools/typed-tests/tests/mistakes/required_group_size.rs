use typed_tests::everyday::*;

fn call(kernels: &Kernels, args: ReverseArgs<'_>) {
    let _ = kernels.reverse(8, args).local_work_size(8);
}

fn main() {}

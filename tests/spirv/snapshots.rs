//! The OpenCL C of the real kernels, so that a change to the lowering is a diff that can be read.
//!
//! `INSTA_UPDATE=always` writes them anew.

use ocl_dyn_spirv::{Lowering, Module, Target};

use crate::harness::translate;
use crate::sets;

#[test]
fn once_the_real_kernels_lower_as_before() {
    if !translate::has_translator() {
        testkit::skip!("clang-15 or llvm-spirv-15 is not installed");
    }
    let real = sets::all("real", 0).into_iter().filter(|name| name.ends_with("/O2"));
    for name in real.chain(["language/barrier_loops/O2".into()]) {
        let module = Module::parse(&sets::case(&name).modules().unwrap()[0]).unwrap();
        let lowered =
            Lowering::new(&module).target(Target::new([(1, 2)], [""; 0])).lower().unwrap();
        let stem = name.split('/').nth(1).unwrap();
        insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(stem, lowered.source());
        });
    }
}

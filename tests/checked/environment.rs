//! `OCL_DYN_CHECK`, and machines with no clang.

use ocl_dyn::ErrorKind::{InvalidInput, Unsupported};
use ocl_dyn::{ProQue, Program};
use testkit::{Isolated, isolated};

use crate::errors::assert_error;
use crate::setup::{SCALE, buffer, fault_of, kernel};

const NO_CLANG: (&str, &str) = ("OCL_DYN_CLANG", "/absent/clang");

/// An unchecked launch of `scale` with `items` work-items over 4 elements.
fn scale(pro_que: &ProQue, items: usize) -> ocl_dyn::Result<Vec<f32>> {
    let x = buffer(pro_que, &[1f32; 4]);
    // SAFETY: either the kernel is checked, or there are no more work-items than elements.
    unsafe { kernel(pro_que, "scale").cmd().global_work_size(items).launch((&x, 2f32)) }?;
    x.to_vec()
}

#[test]
fn the_variable_checks_a_program_that_did_not_ask() {
    let printing = "kernel void say(float x) { printf(\"%v2hlf\", x); }";
    let outcome = Isolated::new().env("OCL_DYN_CHECK", "1").run(|| {
        let pro_que = ProQue::builder().src(SCALE).src(printing).build().unwrap();
        assert_eq!(fault_of(scale(&pro_que, 5)).index, Some(4));
        assert_eq!(scale(&pro_que, 4).unwrap(), [2.0; 4]);
        assert!(!kernel(&pro_que, "say").as_core().is_checked());
    });
    let said = outcome.stderr.clone();
    outcome.assert_success();
    assert!(
        said.contains("not checked") && said.contains("\"say\"") && !said.contains("scale"),
        "{said}"
    );
}

#[test]
fn with_no_clang_the_variable_leaves_a_program_working() {
    let outcome = Isolated::new().env("OCL_DYN_CHECK", "1").env(NO_CLANG.0, NO_CLANG.1).run(|| {
        assert_eq!(scale(&ProQue::builder().src(SCALE).build().unwrap(), 4).unwrap(), [2.0; 4]);
    });
    let said = outcome.stderr.clone();
    outcome.assert_success();
    assert!(said.contains("\"scale\"") && said.contains("apt install"), "{said}");
}

#[test]
fn with_no_clang_only_a_module_can_be_checked() {
    let module = testkit::compile_to_spirv(SCALE);
    isolated(&[NO_CLANG], || {
        let result =
            ProQue::builder().prog_bldr(Program::builder().src(SCALE).no_cache()).checked().build();
        assert_error(result, Unsupported, &["/absent/clang", "apt install"]);
        let pro_que =
            ProQue::builder().prog_bldr(Program::builder().il(module)).checked().build().unwrap();
        assert_eq!(fault_of(scale(&pro_que, 5)).index, Some(4));
    });
}

#[test]
fn a_wrong_value_is_an_error() {
    isolated(&[("OCL_DYN_CHECK", "maybe")], || {
        assert_error(
            ProQue::builder().src(SCALE).build(),
            InvalidInput,
            &["OCL_DYN_CHECK", "maybe"],
        );
    });
}

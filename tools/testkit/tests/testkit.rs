//! The test kit fails when it should.

use std::time::Duration;

use testkit::{Isolated, isolated, require, skip_on, within};

#[test]
fn each_body_runs_in_its_own_child() {
    for word in ["first", "second"] {
        let outcome = Isolated::new().env("WORD", word).run(|| {
            print!("{word} {}", std::env::var("WORD").unwrap());
        });
        assert_eq!(outcome.stdout, format!("{word} {word}"));
    }
}

#[test]
#[should_panic(expected = "planted")]
fn a_failing_body_fails_the_test() {
    // The child's harness expects a panic too, so the body fails by its exit status.
    isolated(&[], || {
        eprintln!("planted");
        std::process::exit(3);
    });
}

#[test]
#[should_panic(expected = "hung")]
fn a_child_that_hangs_fails_the_test() {
    let _ = Isolated::new().limit(2).run(|| std::thread::sleep(Duration::MAX));
}

#[test]
fn the_watchdog_ends_a_hang() {
    let outcome = Isolated::new().run(|| within(0, || std::thread::sleep(Duration::MAX)));
    assert!(!outcome.status.success() && outcome.stderr.contains("hung"), "{outcome:?}");
}

#[test]
fn a_lack_is_a_skip_only_where_it_is_declared() {
    // Wine counts as held to 1.2 unless a version is named.
    let unheld = if cfg!(windows) { "3.0" } else { "" };
    for (driver, held, code, says) in [
        ("rusticl", "", 0, "[Rusticl] SVM: has none"),
        ("", unheld, 0, "[Unknown] SVM: not offered"),
        ("pocl", "1.2", 0, "[Pocl] SVM: held"),
        ("oclgrind", "", 0, "[Oclgrind] hangs"),
        ("pocl", "2.0", 101, "does not declare"),
        ("intel", unheld, 101, "does not declare"),
    ] {
        let child = Isolated::new().env("TEST_DRIVER", driver).env("OCL_DYN_MAX_VERSION", held);
        let outcome = child.env_remove("TEST_SKIP_LOG").run(|| {
            skip_on!(Oclgrind: "hangs");
            require!(true, "buffers");
            require!(false, "SVM", since "2.0", Rusticl | Fake: "has none");
            unreachable!();
        });
        assert_eq!(outcome.status.code(), Some(code), "{outcome:?}");
        assert!(outcome.stderr.contains(says), "{outcome:?}");
    }
}

#[test]
fn both_tools_make_spirv() {
    let magic = 0x0723_0203_u32.to_ne_bytes();
    assert!(testkit::assemble("OpCapability Kernel").starts_with(&magic));
    let source = "kernel void one(global int *a) { *a = 1; }";
    assert!(testkit::compile_to_spirv(source).starts_with(&magic));
}

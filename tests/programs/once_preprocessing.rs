//! The text that the library makes of many files: its meaning, its size and its limits.

use std::path::Path;
use std::process::Command;

use ocl_dyn::builders::ProgramBuilder;
use ocl_dyn::{Program, Result};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use tempfile::tempdir;

use crate::write;

fn text(builder: &ProgramBuilder) -> Result<String> {
    Ok(builder.get_src_strings()?[0].to_str().unwrap().into())
}

const FILES: usize = 5;

/// Lines of a file. `F` and a digit stand for the name of one of the files after it.
fn lines() -> impl Strategy<Value = String> {
    let plain = prop::sample::select(vec![
        "__FILE__ __LINE__ A",
        "#include \"F1\"",
        "#include \"F2\"",
        "#include /* a\n */ <F3>",
        "#include NAME",
        "#undef NAME\n#define NAME \"last.h\"",
        "#undef NAME\n#define NAME TEXT(A.h)",
        "#undef A\n#define A 1",
        "#undef A\n#define A 2",
        "#undef B",
        "#define B",
    ]);
    let tests = ["ifdef B", "ifndef B", "if A == 1", "if ON", "if OFF", "if !defined(ON) || A > 1"];
    let test = move || prop::sample::select(tests.to_vec());
    plain.prop_map(String::from).prop_recursive(3, 24, 4, move |inner| {
        let block = || prop::collection::vec(inner.clone(), 1..4).prop_map(|it| it.join("\n"));
        prop_oneof![
            block(),
            (test(), block()).prop_map(|(test, a)| format!("#{test}\n{a}\n#endif")),
            (test(), block(), block(), block()).prop_map(|(test, a, b, c)| format!(
                "#{test}\n{a}\n#elif A == 2\n{b}\n#else\n{c}\n#endif"
            )),
        ]
    })
}

/// What the system's C preprocessor makes of `file`. The library does not know `ON` and `OFF`.
fn preprocessed(file: &Path, folder: &Path) -> Vec<String> {
    let mut command = Command::new("cc");
    let output = command.args(["-E", "-P", "-xc", "-DON=1", "-I"]).args([folder, file]).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().split_whitespace().map(String::from).collect()
}

#[test]
fn random_headers_mean_what_they_mean_to_a_c_preprocessor() {
    let cases = std::env::var("PROPTEST_CASES").map_or(60, |cases| cases.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    };
    let file = (prop::collection::vec(lines(), 1..5), 0..4);
    let result = TestRunner::new(config).run(&prop::collection::vec(file, FILES), |files| {
        let (folder, empty) = (tempdir().unwrap(), tempdir().unwrap());
        for name in ["1.h", "2.h", "last.h"] {
            write(&folder, name, "__FILE__ __LINE__");
        }
        for (index, (lines, guard)) in files.iter().enumerate() {
            let mut body = lines.join("\n") + "\n__LINE__";
            for step in 1..=3 {
                let name = if index + step < FILES {
                    format!("f{}.h", index + step)
                } else {
                    "last.h".into()
                };
                body = body.replace(&format!("F{step}"), &name);
            }
            if guard & 1 != 0 {
                body = format!("#ifndef GUARD{index}\n#define GUARD{index}\n{body}\n#endif");
            }
            // The C preprocessor takes equal files for one.
            let once = if guard & 2 != 0 { "#pragma once" } else { "" };
            write(&folder, &format!("f{index}.h"), format!("{once}\n{body}\n// {index}"));
        }
        let start = "#define Q(x) #x\n#define TEXT(x) Q(x)\n#define A 1\n#define NAME \"1.h\"\n\
                     #if OFF\n#include \"f0.h\"\n#endif\n#include \"f0.h\"\n#include \"f1.h\"";
        let main = write(&folder, "main.cl", start);
        let joined = write(&empty, "joined.cl", text(Program::builder().src_file(&main)).unwrap());
        prop_assert_eq!(preprocessed(&joined, empty.path()), preprocessed(&main, folder.path()));
        Ok(())
    });
    result.unwrap();
}

#[test]
fn a_header_that_many_files_share_is_there_once() {
    let (folder, mut builder) = (tempdir().unwrap(), Program::builder());
    let header = format!("#ifndef BIG\n#define BIG\n{}#endif", "int f(int);\n".repeat(8500));
    write(&folder, "big.h", &header);
    for index in 0..4000 {
        builder.src_file(write(&folder, &format!("{index}/k.cl"), "#include \"../big.h\""));
    }
    let text = testkit::within(20, || text(&builder).unwrap());
    assert_eq!(text.matches("#define BIG").count(), 1);
}

#[test]
fn headers_that_include_each_other_are_not_copied_for_each_path() {
    let mut builder = Program::builder();
    for level in 0..40 {
        let next = level + 1;
        for side in ["a", "b"] {
            let body = format!("#include <a{next}>\n#include <b{next}>\n#include <a0>");
            let guard = format!("#ifndef {side}{level}\n#define {side}{level}");
            builder.header(format!("{side}{level}"), format!("{guard}\n{body}\n#endif"));
        }
    }
    builder.src("#ifdef EARLY\n#include <a0>\n#endif\n#include <a0>");
    assert_eq!(text(&builder).unwrap().matches("#define a39").count(), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn what_is_beyond_a_limit_is_refused_in_bounded_time_and_memory() {
    use std::fs;

    use ocl_dyn::ErrorKind::InvalidInput;

    use crate::assert_error;

    let folder = tempdir().unwrap();
    let outcome = testkit::Isolated::new().current_dir(&folder).limit(30).run(|| {
        let limit = libc::rlimit { rlim_cur: 1 << 30, rlim_max: 1 << 30 };
        // SAFETY: the limit is valid.
        assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_DATA, &limit) }, 0);
        let refused =
            |builder: &ProgramBuilder, words| assert_error(text(builder), InvalidInput, words);
        refused(Program::builder().src_file("/dev/zero"), &["/dev/zero", "limit of 128 MiB"]);
        fs::File::create("huge.h").unwrap().set_len(1 << 40).unwrap();
        refused(Program::builder().src("#include <huge.h>"), &["huge.h", "limit of 128 MiB"]);
        let endless =
            Program::builder().src_file(write(".", "self.h", "\n#include \"self.h\"")).clone();
        refused(&endless, &["self.h:2", "limit of 200"]);

        let doubling = |last: &str| {
            let mut builder = Program::builder();
            for level in 0..60 {
                builder.header(level.to_string(), format!("#include <{}>\n", level + 1).repeat(2));
            }
            builder.header("60", last).src("#include <0>").clone()
        };
        refused(&doubling(""), &["limit of 100000"]);
        refused(&doubling(&"int x;".repeat(100_000)), &["limit of 128 MiB"]);
        let device = text(Program::builder().src("#include \"/dev/zero\"")).unwrap_err();
        assert!(device.to_string().contains("not a regular file"), "{device}");
    });
    outcome.assert_success();
}

//! The cache's key, and everything that can go wrong with its folder.

use std::path::{Path, PathBuf};
use std::{env, fs};

use fake_driver::{Config, Fake};
use ocl_dyn::builders::ProgramBuilder;
use ocl_dyn::ffi::{CL_DEVICE_NAME, CL_DRIVER_VERSION, CL_INVALID_BINARY};
use ocl_dyn::{ErrorKind, IlRoute, Program};
use tempfile::tempdir;
use testkit::{Isolated, Outcome, on_fake};

use crate::spirv::choosing;
use crate::{assert_error, new_context, storing, write};

/// Runs `body` in a process whose cache and working folder are `folder`.
pub fn process(folder: &Path, config: Config, body: impl FnOnce(&Fake)) -> Outcome {
    let child = Isolated::new().fake(&config).current_dir(folder);
    child.env("OCL_DYN_CACHE_DIR", folder.join("cache")).run_on_fake(config, body)
}

pub fn with_cache(body: impl FnOnce(&Fake)) {
    process(tempdir().unwrap().path(), Config::new(), body).assert_success();
}

pub fn hits(builder: &ProgramBuilder) -> bool {
    builder.build(&new_context()).unwrap().is_from_cache()
}

#[track_caller]
pub fn assert_built_then_loaded(builder: &ProgramBuilder) {
    assert_eq!([hits(builder), hits(builder)], [false, true], "{builder:?}");
}

pub fn files() -> Vec<PathBuf> {
    fs::read_dir("cache").unwrap().map(|file| file.unwrap().path()).collect()
}

/// A program whose entry takes a little over 10 kB.
pub fn large(value: i32) -> ProgramBuilder<'static> {
    storing(value).src(format!("// {}", "x".repeat(10_000))).clone()
}

#[test]
fn the_cache_is_off_unless_asked_for() {
    on_fake(Config::new(), |fake| {
        assert!(env::var_os("OCL_DYN_CACHE_DIR").is_none());
        assert!(!hits(&storing(1)) && !hits(&storing(1)));
        assert_eq!(fake.count("clGetProgramInfo"), 0);
    });
    with_cache(|_| {
        assert!(!hits(storing(1).no_cache()));
        assert!(!Path::new("cache").exists());
    });
}

#[test]
fn every_input_is_in_the_key() {
    with_cache(|_| {
        for builder in [
            &storing(1),
            &storing(2),
            storing(1).src("// more"),
            storing(1).cmplr_opt("-cl-mad-enable"),
            storing(1).linker_opt("-cl-denorms-are-zero"),
            storing(1).src("#include <a.h>").header("a.h", "int a;"),
            storing(1).src("#include <a.h>").header("a.h", "int b;"),
            storing(1).src("#include <a.h>").header("b.h", "int b;"),
            &choosing(),
            choosing().cmplr_opt("-cl-mad-enable"),
            choosing().spec_constant(1, 1),
            choosing().spec_constant(1, 2),
            choosing().spec_constant(2, 2),
            choosing().il_route(IlRoute::Lowered),
        ] {
            assert_built_then_loaded(builder);
        }
    });
}

#[test]
fn the_device_and_the_driver_are_in_the_key() {
    let (folder, device) = (tempdir().unwrap(), fake_driver::Device::new);
    for config in [
        Config::new(),
        Config::new().version("1.2"),
        Config::new().extensions("cl_khr_fp16"),
        Config::new().devices([device().answer(CL_DEVICE_NAME, "Another device")]),
        Config::new().devices([device().answer(CL_DRIVER_VERSION, "1.0.1")]),
    ] {
        process(folder.path(), config, |_| assert_built_then_loaded(&storing(1))).assert_success();
    }
}

#[test]
fn included_files_are_in_the_key() {
    with_cache(|_| {
        let mut builder = storing(1);
        builder.cmplr_opt("-I first -I second").src("#include <outer.h>");
        for (name, text) in [
            ("second/outer.h", "#ifdef HOST\n#include \"deep/inner.h\"\n#endif"),
            ("second/deep/inner.h", "int in_a_branch;"),
            ("second/deep/inner.h", "int changed;"),
            ("first/outer.h", "int found_earlier;"),
            ("first/outer.h", "#warning see docs/*.md\n#include \"late.h\""),
            ("first/late.h", "int after_what_only_looks_like_a_comment;"),
        ] {
            write(".", name, text);
            assert_built_then_loaded(&builder);
        }
    });
}

#[test]
fn a_build_with_unknown_inputs_is_never_cached() {
    with_cache(|fake| {
        for builder in [
            storing(1).src("#if __has_include(<absent.h>)\n#endif"),
            storing(1).src("constant char built[] = __TIME__;"),
            storing(1).cmplr_opt("-imacros prelude.h"),
        ] {
            assert!(!hits(builder) && !hits(builder), "{builder:?}");
        }
        assert!(!Path::new("cache").exists());

        // The driver does not read the file, so a change during the build makes no stale entry.
        write(".", "value.h", "int before;");
        fake.before("clBuildProgram", || _ = write(".", "value.h", "int during;"));
        assert!(!hits(storing(1).src("#include \"value.h\"")));
        assert_built_then_loaded(storing(1).src("#include \"value.h\""));
    });
}

#[test]
fn a_damaged_or_misplaced_entry_is_replaced_unseen_by_the_driver() {
    with_cache(|fake| {
        hits(&storing(2));
        let other = fs::read(&files()[0]).unwrap();
        fs::remove_dir_all("cache").unwrap();
        hits(&storing(1));
        let entry = &files()[0];
        let good = fs::read(entry).unwrap();
        let mut flipped = good.clone();
        flipped[good.len() / 2] ^= 1;
        for bytes in [&[][..], &good[..10], &good[..good.len() - 1], &flipped, &other] {
            fs::write(entry, bytes).unwrap();
            fake.reset_calls();
            assert_built_then_loaded(&storing(1));
            assert_eq!(fake.count("clCreateProgramWithBinary"), 1);
        }
    });
}

#[test]
fn an_entry_that_the_driver_refuses_is_rebuilt() {
    with_cache(|fake| {
        hits(&storing(1));
        for call in ["clCreateProgramWithBinary", "clBuildProgram"] {
            fake.fail_once(call, CL_INVALID_BINARY);
            assert_built_then_loaded(&storing(1));
        }
        fake.assert_clean();
    });
}

#[test]
fn a_failed_build_is_not_kept() {
    with_cache(|_| {
        assert!(Program::builder().src("#error").build(&new_context()).is_err());
        assert!(!Path::new("cache").exists());
    });
}

#[test]
fn the_entries_used_longest_ago_make_room() {
    with_cache(|_| {
        let users_file = write("cache", "notes.txt", [0; 50_000]);
        let bounded = |value| large(value).cache_max_bytes(25_000).clone();
        let seen = [1, 2, 1, 3, 1, 2].map(|value| hits(&bounded(value)));
        assert_eq!(seen, [false, false, true, false, true, false]);
        assert_eq!(files().len(), 3);
        hits(large(4).cache_max_bytes(1000));
        assert_eq!(files(), [users_file]);
    });
}

#[test]
fn a_bound_that_is_no_number_is_an_error_where_it_applies() {
    let (folder, config) = (tempdir().unwrap(), Config::new());
    let child = Isolated::new().fake(&config).current_dir(&folder);
    let outcome = child.env("OCL_DYN_CACHE_MAX_BYTES", "lots").run_on_fake(config, |_| {
        assert!(!hits(&storing(1)));
        let result = storing(1).cache_dir("cache").build(&new_context());
        assert_error(result, ErrorKind::InvalidInput, &["OCL_DYN_CACHE_MAX_BYTES", "\"lots\""]);
        assert_built_then_loaded(storing(1).cache_dir("cache").cache_max_bytes(1 << 20));
    });
    outcome.assert_success();
}

#[test]
fn the_variables_are_read_as_people_type_them() {
    const HOME: &str = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
    let (folder, config) = (tempdir().unwrap(), Config::new());
    let child =
        Isolated::new().fake(&config).current_dir(&folder).env(HOME, folder.path().join("home"));
    let child = child.env("OCL_DYN_CACHE_DIR", "~/x").env("OCL_DYN_CACHE_MAX_BYTES", "8K");
    let outcome = child.run_on_fake(config, |_| {
        assert_built_then_loaded(&storing(1));
        assert!(!hits(&large(1)) && !hits(&large(1)));
        assert!(Path::new("home/x").is_dir() && !Path::new("~").exists());
    });
    outcome.assert_success();
}

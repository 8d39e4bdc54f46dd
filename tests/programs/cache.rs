//! The program cache on real drivers.

use std::{env, fs};

use ocl_dyn::{IlRoute, Program};
use tempfile::tempdir;
use testkit::isolated;

use crate::spirv::choosing;
use crate::{STORE, context, run, stores_42, storing, write};

#[test]
fn a_second_process_loads_what_the_first_built() {
    let folder = tempdir().unwrap();
    for expected in [false, true] {
        isolated(&[("OCL_DYN_CACHE_DIR", folder.path().to_str().unwrap())], || {
            let program = storing(42).build(context()).unwrap();
            assert_eq!(program.is_from_cache(), expected);
            assert_eq!(run(&program, "store"), 42);
            assert_eq!(fs::read_dir(env::var("OCL_DYN_CACHE_DIR").unwrap()).unwrap().count(), 1);
        });
    }
    let program = storing(42).cache_dir(folder.path()).build(context()).unwrap();
    assert!(program.is_from_cache());
    assert_eq!(program.signature("store"), stores_42().signature("store"));
}

#[test]
fn spirv_is_cached_on_each_route() {
    let folder = tempdir().unwrap();
    let mut usual = choosing();
    usual.spec_constant(1, 5).cache_dir(folder.path());
    let lowered = usual.clone().il_route(IlRoute::Lowered).clone();
    for builder in [usual, lowered] {
        let [built, loaded] = [(); 2].map(|()| builder.build(context()).unwrap());
        assert!(!built.is_from_cache() && loaded.is_from_cache());
        assert_eq!(loaded.il_route(), built.il_route());
        assert_eq!(loaded.signature("float").unwrap(), built.signature("float").unwrap());
        assert_eq!(run(&loaded, "float"), 5);
    }
}

/// This also holds the drivers' own caches to account.
#[test]
fn a_change_to_an_included_file_takes_effect() {
    let folder = tempdir().unwrap();
    let mut builder = Program::builder();
    builder.src_file(write(&folder, "main.cl", "#include \"value.h\"")).src(STORE);
    builder.cache_dir(folder.path().join("cache"));
    for (value, cached) in [(1, false), (2, false), (1, true)] {
        write(&folder, "value.h", format!("#define VALUE {value}"));
        let program = builder.build(context()).unwrap();
        assert_eq!((run(&program, "store"), program.is_from_cache()), (value, cached));
    }
}

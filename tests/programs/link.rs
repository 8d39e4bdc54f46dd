//! Headers, objects, libraries and built-in kernels.

use ocl_dyn::ErrorKind::{Build, InvalidInput, Unsupported};
use ocl_dyn::Program;
use ocl_dyn::flags::ProgramBinaryType;
use ocl_dyn_core::UnbuiltProgram;
use testkit::{require, skip_on};

use crate::{STORE, assert_error, context, run, stores_42, storing};

const CALLER: &str = "int answer(void); kernel void store(global int *out) { *out = answer(); }";
const CALLEE: &str = "int answer(void) { return 42; }";

macro_rules! require_linker {
    () => {
        skip_on!(Wine: "has no clCompileProgram");
        require!(context().devices()[0].supports_linking(), "a linker", since "1.2")
    };
}

#[test]
fn headers_need_no_files() {
    let program = Program::builder()
        .header("value.h", "#include \"base.h\"\n#define VALUE (BASE + 2)")
        .header("base.h", "\u{feff}#define BASE 40\r\n")
        .src("#include \"value.h\"")
        .src(STORE)
        .build(context())
        .unwrap();
    assert_eq!(run(&program, "store"), 42);
    assert_eq!(program.signature("store"), stores_42().signature("store"));
}

#[test]
fn objects_and_libraries_link() {
    require_linker!();
    let device = context().devices()[0];
    let object = Program::builder().src(CALLER).compile(context()).unwrap();
    assert_eq!(object.binary_type(device).unwrap(), ProgramBinaryType::COMPILED_OBJECT);
    let library = Program::builder().src(CALLEE).build_library(context()).unwrap();
    assert_eq!(library.binary_type(device).unwrap(), ProgramBinaryType::LIBRARY);

    let program = Program::builder().link_with(&object).link_with(&library).build(context());
    let program = program.unwrap();
    assert_eq!(run(&program, "store"), 42);
    assert_eq!(program.signature("store"), stores_42().signature("store"));
}

#[test]
fn a_saved_object_links() {
    require_linker!();
    let saved = Program::builder().src(CALLEE).compile(context()).unwrap().to_container().unwrap();
    let object = Program::builder().container(saved).compile(context()).unwrap();
    let program = Program::builder().src(CALLER).link_with(&object).build(context());
    assert_eq!(run(&program.unwrap(), "store"), 42);
}

#[test]
fn a_function_defined_twice_is_a_build_error() {
    require_linker!();
    skip_on!(Rusticl: "links it without complaint", Oclgrind: "ends the process");
    let object = Program::builder().src(CALLEE).compile(context()).unwrap();
    let result = Program::builder().src(CALLER).src(CALLEE).link_with(&object).build(context());
    assert_error(result, Build, &[]);
}

#[test]
fn only_objects_of_the_context_link() {
    require_linker!();
    let result = Program::builder().link_with(stores_42()).build(context());
    assert_error(result, InvalidInput, &["input 0", "not a compiled object"]);
    let result = Program::builder().link_with(stores_42()).build(&crate::new_context());
    assert_error(result, InvalidInput, &["another context"]);
    let result = storing(1).link_with(stores_42()).compile(context());
    assert_error(result, InvalidInput, &["compile does not link"]);
}

#[test]
fn an_absent_built_in_kernel_is_unsupported() {
    let result = Program::builder().built_in_kernel("no_such_kernel").build(context());
    assert_error(result, Unsupported, &[]);
}

#[test]
fn calls_for_another_kind_of_program_never_reach_the_driver() {
    require_linker!();
    let object = Program::builder().src(CALLER).compile(context()).unwrap();
    let loaded = Program::builder().container(object.to_container().unwrap()).compile(context());
    let library = Program::builder().src(CALLEE).build_library(context()).unwrap();
    for program in [object, loaded.unwrap(), library] {
        let errors = [
            program.kernel_names().err(),
            program.kernels().err(),
            ocl_dyn::Kernel::builder().program(&program).name("store").build().err(),
        ];
        for error in errors {
            assert!(error.unwrap().to_string().contains("link it first"));
        }
    }
    let mut source = UnbuiltProgram::with_source(context(), CALLEE).unwrap();
    let refusal = source.set_specialization_constant(0, &[1]).unwrap_err().kind();
    assert!(matches!(refusal, InvalidInput | Unsupported));
    assert_eq!(source.into_object().unwrap_err().kind(), InvalidInput);
}

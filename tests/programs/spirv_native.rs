//! Modules that crash or mislead a driver that takes SPIR-V itself, and launches that only it took.

use ocl_dyn::ErrorKind::Unsupported;
use ocl_dyn::IlRoute::{Lowered, Native};
use ocl_dyn::{Buffer, Kernel, MemFlags, Program, Queue};
use testkit::{
    Driver, assemble_to_run, compile_to_spirv, compile_to_spirv_with, driver, held_version, require,
};

use crate::spirv::{CHOOSE, routes};
use crate::{assert_error, context, run};

/// `CHOOSE` with `globals` before its kernel, which stores `%c`.
fn storing(globals: &str) -> Vec<u8> {
    let text = CHOOSE.replace("%kernel = OpFunction", &format!("{globals}\n%kernel = OpFunction"));
    assemble_to_run(&text.replace("OpStore %out %value", "OpStore %out %c"))
}

fn build(module: &[u8]) -> Program {
    Program::builder().il(module).build(context()).unwrap()
}

#[test]
fn a_kernel_is_found_by_its_entry_point_and_not_by_a_debug_name() {
    let second = "%other = OpFunction %void None %signature
        %to = OpFunctionParameter %pointer
        %start = OpLabel
        OpStore %to %second
        OpReturn
        OpFunctionEnd";
    let head = r#"%kernel "a"
        OpEntryPoint Kernel %other "b"
        OpName %kernel "b"
        OpName %other "a""#;
    let module =
        assemble_to_run(&format!("{}\n{second}", CHOOSE.replace("%kernel \"float\"", head)));
    for &route in routes() {
        let program = Program::builder().il(&module).il_route(route).build(context()).unwrap();
        assert_eq!([run(&program, "a"), run(&program, "b")], [42, 7], "{route:?}");
    }
}

#[test]
fn a_module_runs_whatever_extension_it_declares() {
    for name in [
        "SPV_GOOGLE_decorate_string",
        "SPV_INTEL_fast_composite",
        "SPV_INTEL_arbitrary_precision_integers",
        "SPV_INTEL_fp_fast_math_mode",
        "SPV_INTEL_function_pointers",
        "SPV_INTEL_memory_access_aliasing",
        "SPV_INTEL_optnone",
        "SPV_INTEL_variable_length_array",
        "SPV_KHR_expect_assume",
        "SPV_KHR_no_integer_wrap_decoration",
        "SPV_KHR_uniform_group_instructions",
    ] {
        let text =
            CHOOSE.replace("OpMemoryModel", &format!("OpExtension \"{name}\"\nOpMemoryModel"));
        assert_eq!(run(&build(&assemble_to_run(&text)), "float"), 42, "{name}");
    }
}

#[test]
fn a_module_from_another_producer_is_lowered() {
    let mut module = assemble_to_run(CHOOSE);
    // The numbers of Zig, of Clang, and of the linker that Clang runs.
    for producer in [41, 43, 17] {
        module[10] = producer;
        let program = build(&module);
        assert_eq!((program.il_route(), run(&program, "float")), (Some(Lowered), 42));
    }
}

#[test]
fn a_module_that_fits_neither_route_gets_both_reasons_and_the_way_out() {
    if driver() != Driver::Intel || held_version().is_some() {
        testkit::skip!("only Intel's CPU driver has pipes and takes SPIR-V");
    }
    let source = "kernel void k(write_only pipe int out, local int *in) {
        barrier(CLK_LOCAL_MEM_FENCE);
        write_pipe(out, in);
    }";
    let mut builder = Program::builder();
    builder.il(compile_to_spirv_with(source, &["-cl-std=CL2.0"], &[]));
    assert_error(
        builder.build(context()),
        Unsupported,
        &["Pipe", "OpControlBarrier", "IlRoute::Native"],
    );
    builder.il_route(Native).build(context()).unwrap();
}

#[test]
fn long_chains_of_constants_and_types_do_not_reach_the_driver() {
    for (depth, route) in [(290, routes()[0]), (3000, Lowered)] {
        let sums =
            (1..=depth).map(|n| format!("%c{n} = OpSpecConstantOp %int IAdd %c{} %c0\n", n - 1));
        let sums = format!("%c0 = OpConstant %int 1\n{}", sums.collect::<String>());
        let program =
            build(&storing(&format!("{sums}%c = OpSpecConstantOp %int IAdd %c{depth} %c0")));
        assert_eq!((program.il_route(), run(&program, "float")), (Some(route), depth + 2));
    }
    for (depth, route) in [(290, routes()[0]), (30_000, Lowered)] {
        let types = (1..=depth).map(|n| format!("%t{n} = OpTypeStruct %t{}\n", n - 1));
        let types = format!("%t0 = OpTypeStruct %int\n{}", types.collect::<String>());
        let program = build(&storing(&format!("{types}%c = OpConstant %int 5")));
        assert_eq!((program.il_route(), run(&program, "float")), (Some(route), 5));
    }
}

/// Runs the kernel `k` on `out`, which starts as zeros, and on a read-only buffer of sevens.
fn launch(program: &Program, global: usize, local: usize) -> Vec<i32> {
    let queue = Queue::new(context(), context().devices()[0], None).unwrap();
    let buffer = |flags, values: &[i32]| {
        let builder = Buffer::builder().queue(queue.clone()).flags(flags).len(global);
        builder.copy_host_slice(values).build().unwrap()
    };
    let out = buffer(MemFlags::READ_WRITE, &vec![0; global]);
    let sevens = buffer(MemFlags::READ_ONLY, &vec![7; global]);
    let mut builder = Kernel::builder();
    builder.program(program).name("k").queue(queue.clone()).arg(&out).arg(&sevens);
    let kernel = builder.global_work_size(global).local_work_size(local).build().unwrap();
    // SAFETY: each work-item uses one element of each buffer.
    unsafe { kernel.enq() }.unwrap();
    out.to_vec().unwrap()
}

#[test]
fn the_last_work_group_may_be_smaller_on_both_routes() {
    let offered = context().devices()[0].supports_non_uniform_work_groups();
    require!(offered, "non-uniform work-groups", since "2.0", Pocl | Pocl7 | Rusticl | Oclgrind | Nvidia: "has none");
    let module = compile_to_spirv(
        "kernel void k(global int *out, global const int *in) {
            out[get_global_id(0)] = get_local_size(0);
        }",
    );
    for &route in routes() {
        let program = Program::builder().il(&module).il_route(route).build(context()).unwrap();
        assert_eq!(launch(&program, 10, 4), [4, 4, 4, 4, 4, 4, 4, 4, 2, 2], "{route:?}");
    }
}

#[test]
fn an_atomic_load_reads_a_read_only_buffer() {
    let source = "kernel void k(global int *out, global const int *in) {
        global atomic_int *cell = (global atomic_int *)in + get_global_id(0);
        out[get_global_id(0)] = atomic_load_explicit(cell, memory_order_relaxed);
    }";
    let module = compile_to_spirv_with(source, &["-cl-std=CL2.0"], &[]);
    let program = Program::builder().il(module).il_route(Lowered).build(context()).unwrap();
    assert_eq!(launch(&program, 4, 2), [7; 4]);
}

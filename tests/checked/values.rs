//! What C leaves undefined has a meaning, and promises are not believed.
#![forbid(unsafe_code)]

use ocl_dyn::ErrorKind::InvalidInput;
use ocl_dyn::{LocalMem, MemFlags, ProQue, Program};

use crate::errors::assert_error;
use crate::setup::{bodies, buffer, checked, fault_of, kernel, run_body};

#[test]
fn undefined_values_are_defined() {
    let cases = [
        ("x[i] = 7 / n;", 0, 7),
        ("x[i] = 7 % n;", 0, 0),
        ("x[i] = INT_MIN / n;", -1, i32::MIN),
        ("x[i] = 1 << n;", 33, 2),
        ("x[i] = INT_MAX + n;", 1, i32::MIN),
        ("x[i] = (int)(1e30f * n);", 1, i32::MAX),
        ("x[i] = (int)(INFINITY * n);", 0, 0),
        ("int never; x[i] = never;", 0, 0),
        ("int own[64]; x[i] = own[n + i];", 40, 0),
        ("local int tile[64]; x[i] = tile[n + i];", 40, 0),
        ("int4 v = (int4)(5); x[i] = v[n];", 1000, 5),
    ];
    let pro_que = bodies("", cases.map(|case| case.0));
    for (at, (body, n, expected)) in cases.into_iter().enumerate() {
        let (outcome, x, _) = run_body(&pro_que, at, n);
        assert_eq!((outcome.is_ok(), &x[..4]), (true, &[expected; 4][..]), "{body}");
    }
}

#[test]
fn local_memory_does_not_show_an_earlier_launch() {
    let pro_que = checked(
        "kernel void k(global int* x, local int* tile) {
            int i = get_local_id(0);
            x[get_global_id(0)] = tile[i];
            tile[i] = 9;
        }",
    );
    let (x, kernel) = (buffer(&pro_que, &[1; 64]), kernel(&pro_que, "k"));
    for _ in 0..2 {
        kernel
            .cmd()
            .global_work_size(64)
            .local_work_size(4)
            .run_with((&x, LocalMem::<i32>::new(4)))
            .unwrap();
        assert_eq!(x.to_vec().unwrap(), [0; 64]);
    }
}

#[test]
fn one_buffer_may_be_two_restricted_arguments() {
    let pro_que = checked(
        "kernel void k(global int* restrict a, global int* restrict b) { *a = 0; *b = 5; a[1] = a[*a]; }",
    );
    let x = buffer(&pro_que, &[9, 9, 9]);
    kernel(&pro_que, "k").run_with((&x, &x)).unwrap();
    assert_eq!(fault_of(x.to_vec()).index, Some(5));
}

#[test]
fn a_write_through_const_counts_as_a_write() {
    let pro_que = checked("kernel void k(global const int* x) { *(global int*)x = 3; }");
    let (x, kernel) = (buffer(&pro_que, &[0]), kernel(&pro_que, "k"));
    let other = ocl_dyn::Queue::new(pro_que.context(), pro_que.device(), None).unwrap();
    kernel.cmd().queue(&other).run_with((&x,)).unwrap();
    assert_eq!(x.to_vec().unwrap(), [3]);
    let read_only = pro_que.buffer_builder::<i32>().flags(MemFlags::READ_ONLY).build().unwrap();
    assert_error(kernel.run_with((&read_only,)), InvalidInput, &["`k`", "read-only"]);
}

#[test]
fn fast_maths_does_not_weaken_a_check() {
    let source = "kernel void k(global int* x, float f) { if (!(f < 0 || f > 3)) x[(int)f + (isnan(f) ? 100 : 0)] = 1; }";
    let mut builder = Program::builder();
    builder.src(source).cmplr_opt("-cl-fast-relaxed-math -cl-finite-math-only").checked();
    let pro_que = ProQue::builder().prog_bldr(builder).dims(1).build().unwrap();
    let (all, kernel) = (buffer(&pro_que, &[0; 256]), kernel(&pro_que, "k"));
    kernel.run_with((&all.create_sub_buffer(None, 0, 4).unwrap(), f32::NAN)).unwrap();
    // The compiler may answer `isnan` either way.
    let _ = pro_que.queue().finish();
    assert_eq!(all.to_vec().unwrap()[4..], [0; 252]);
}

#[test]
fn a_search_past_the_end_stops() {
    let (outcome, ..) =
        run_body(&bodies("", ["int k = 0; while (y[k] != n) k++; x[i] = k;"]), 0, 3);
    assert_eq!(fault_of(outcome).index, Some(8));
}

#[test]
fn a_count_that_wraps_stops() {
    let body = "int sum = 0; for (size_t k = 0; k < (size_t)n - 1; k++) sum += y[k]; x[i] = sum;";
    assert_eq!(fault_of(run_body(&bodies("", [body]), 0, 0).0).index, Some(8));
}

#[test]
fn too_much_local_or_private_memory_is_an_error() {
    let pro_que =
        checked("kernel void k(global int* x, local int* tile) { tile[*x] = 1; *x = *tile; }");
    let x = buffer(&pro_que, &[0]);
    let result = kernel(&pro_que, "k").run_with((&x, LocalMem::<i32>::new(1 << 28)));
    assert_error(result, InvalidInput, &["local memory"]);
    let huge = "kernel void k(global int* x) { int own[1 << 20]; own[*x] = 1; *x = own[x[1]]; }";
    let error = ProQue::builder().src(huge).checked().build().unwrap_err();
    assert!(error.to_string().contains("private memory"), "{error}");
}

#[test]
fn large_private_arrays_get_groups_that_fit() {
    testkit::skip_on!(Oclgrind | Rusticl: "takes minutes to clear them");
    let pro_que = checked(
        "kernel void k(global int* x) {
            int own[30000];
            own[x[get_global_id(0)]] = 5;
            barrier(CLK_GLOBAL_MEM_FENCE);
            x[get_global_id(0)] = own[x[get_global_id(0)]];
        }",
    );
    let x = buffer(&pro_que, &[29999; 1024]);
    kernel(&pro_que, "k").cmd().global_work_size(1024).run_with((&x,)).unwrap();
    assert_eq!(x.to_vec().unwrap(), [5; 1024]);
}

#[test]
fn once_the_faults_of_clangs_own_back_end_are_avoided() {
    if !testkit::is_installed("clang-22") {
        testkit::skip!("clang-22 is not installed");
    }
    testkit::isolated(&[("OCL_DYN_CLANG", "clang-22")], || {
        let pro_que = checked(
            "kernel void k(global long* x, char c, uint u) {
                x[0] = convert_int(c);
                x[1] = convert_ulong(u);
                x[2] = convert_long4((char4)c).w;
                x[3] = convert_short2_sat((char2)c).y;
                x[4] = convert_uchar3_sat((uint3)u).z;
                x[5] = convert_int_sat_rte(u);
                x[6] = convert_uint_sat(c);
                ushort halves[8] = { 0, 0, 0, 0x3c00, 0x4000 };
                x[7] = vloada_half3(1, (void*)halves).x + 10 * vload_half3(1, (half*)halves).x;
                x[8] = 0x4200;
                x[8] = vloada_half3(8, (global half*)x).x;
            }",
        );
        let x = buffer(&pro_que, &[9i64; 9]);
        kernel(&pro_que, "k").run_with((&x, -3i8, u32::MAX)).unwrap();
        assert_eq!(
            x.to_vec().unwrap(),
            [-3, u32::MAX.into(), -3, -3, 255, i32::MAX.into(), 0, 12, 3]
        );
    });
}

#[test]
fn once_vloada_half3_is_right_under_fast_maths_and_in_cpp() {
    if !testkit::is_installed("clang-22") {
        testkit::skip!("clang-22 is not installed");
    }
    let clang = ocl_dyn_spirv::Clang::at("clang-22".as_ref()).unwrap();
    let source = "kernel void k(global float* x, global half* h) {
        x[0] = vloada_half3(1, h).x + 10 * vload_half3(1, h).x;
    }";
    for option in ["-cl-fast-relaxed-math", "-cl-std=clc++"] {
        let mut program = ocl_dyn::Program::builder();
        program.il(clang.compile(source, &[option.into()], usize::BITS).unwrap()).checked();
        let pro_que = ocl_dyn::ProQue::builder().prog_bldr(program).dims(1).build().unwrap();
        let halves = buffer(&pro_que, &[0u16, 0, 0, 0x3c00, 0x4000, 0, 0, 0]);
        let x = buffer(&pro_que, &[0f32]);
        kernel(&pro_que, "k").run_with((&x, &halves)).unwrap();
        assert_eq!(x.to_vec().unwrap(), [12.0], "{option}");
    }
}

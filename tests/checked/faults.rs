//! Each way to memory, and what its fault says.
#![forbid(unsafe_code)]

use ocl_dyn::{Buffer, FaultKind, LocalMem, ProQue, Program};

use crate::setup::{SCALE, bodies, buffer, checked, fault_of, kernel, run_body};

#[test]
fn an_overrun_is_named_and_the_rest_is_done() {
    let module = testkit::compile_to_spirv_with(SCALE, &["-cl-kernel-arg-info"], &[]);
    let mut builder = ProQue::builder();
    let pro_que =
        builder.prog_bldr(Program::builder().il(module).checked()).dims(1024).build().unwrap();
    let x = buffer(&pro_que, &[1f32; 1000]);
    let kernel = pro_que.kernel_builder("scale").arg(&x).arg(10f32).build().unwrap();
    kernel.run().unwrap();
    let error = x.to_vec().unwrap_err();
    let message = "the kernel `scale` wrote x[1000], but `x` has 1000 elements (work-item 1000)";
    assert_eq!(error.to_string(), message);
    let fault = fault_of(Err::<(), _>(error));
    assert_eq!(
        (&*fault.kernel, fault.kind, fault.name.as_deref()),
        ("scale", FaultKind::OutOfBounds, Some("x"))
    );
    assert_eq!((fault.index, fault.len, &*fault.work_item), (Some(1000), Some(1000), &[1000][..]));

    assert_eq!(x.to_vec().unwrap(), [10.0; 1000]);
    kernel.cmd().global_work_size(1000).run().unwrap();
    assert_eq!(x.to_vec().unwrap(), [100.0; 1000]);
}

#[test]
fn a_fault_has_its_file_its_line_and_all_axes() {
    let source = "#include \"get.h\"\nkernel void k(global int* x) {\n  x[0] = get(x, get_global_id(1) * 2);\n}";
    let mut builder = Program::builder();
    builder.header("get.h", "int get(global int* from, int at) {\n  return from[at];\n}");
    builder.src_named("main.cl", source).checked();
    let pro_que = ProQue::builder().prog_bldr(builder).dims((2, 3)).build().unwrap();
    kernel(&pro_que, "k").run_with((&buffer(&pro_que, &[0; 4]),)).unwrap();
    let fault = fault_of(pro_que.queue().finish());
    assert_eq!(
        fault.to_string(),
        "the kernel `k` read x[4], but `x` has 4 elements (work-item [0, 2], get.h:2)"
    );
    assert_eq!(
        (fault.file.as_deref(), fault.line, fault.is_write),
        (Some("get.h"), Some(2), false)
    );
}

/// Each body is right for the first `n`, and has a fault with these words for the second.
fn assert_faults(head: &str, cases: &[(&str, i32, i32, &str)]) {
    let pro_que = bodies(head, cases.iter().map(|case| case.0));
    for (at, &(body, good, bad, words)) in cases.iter().enumerate() {
        run_body(&pro_que, at, good).0.unwrap_or_else(|error| panic!("{body}: {error}"));
        let (outcome, _, y) = run_body(&pro_que, at, bad);
        assert!(outcome.is_err(), "no fault in {body}");
        let message = fault_of(outcome).to_string();
        assert!(message.contains(words), "{body}: {message}");
        assert!(body.contains('y') || y == [2; 8], "{body} wrote to `y`");
    }
}

#[test]
fn every_address_space_is_checked() {
    let (head, is_wide) = ("constant int table[3] = {1, 2, 3};", usize::BITS == 64);
    assert_faults(
        head,
        &[
            ("x[i + n] = 0;", 4, 5, "wrote x[8], but `x` has 8 elements (work-item 3"),
            ("x[i] = y[i + n];", 0, -1, "read y[-1]"),
            ("x[i] = table[n];", 2, 3, "read table[3], but `table` has 3"),
            ("int own[4] = {0}; own[n] = 1; x[i] = own[i];", 3, 4, "wrote own[4], but `own` has 4"),
            (
                "local int tile[4]; tile[i + n] = 1; x[i] = tile[i + n];",
                0,
                1,
                "tile[4], but `tile` has 4",
            ),
            ("x[i + ((ptrdiff_t)n << (8 * sizeof(size_t) - 3))] = 0;", 0, 1, "wrote x["),
            #[cfg(target_pointer_width = "64")]
            ("x[i + ((long)n << 30)] = 0;", 0, 1, "wrote x[1073741824]"),
            (
                "x[(uint)(i + n)] = 0;",
                0,
                -1,
                if is_wide { "wrote x[4294967295]" } else { "wrote x[-1]" },
            ),
        ],
    );
}

#[test]
fn a_pointer_is_followed_wherever_it_goes() {
    let head = "struct Held { global int* to; }; global int* later(global int* p, int by) { return p + by; }";
    assert_faults(
        head,
        &[
            ("(i & 1 ? x : y)[i + n] = 0;", 4, 6, "wrote y[8]"),
            (
                "global int* p = x + i; for (int k = 0; k < n; k++) p += 4; *p = 0;",
                1,
                2,
                "wrote x[8]",
            ),
            ("later(x, n)[i] = 0;", 4, 5, "wrote x[8]"),
            ("((global long*)x)[i + n] = 0;", 0, 1, "wrote x[8]"),
            (
                "struct Held all[2] = {{x}, {x + 4}}; all[n & 1].to[i + n / 2] = 0;",
                1,
                3,
                "wrote x[8]",
            ),
            ("*(global int*)((ulong)x + 4 * (i + n)) = 0;", 4, 5, "wrote x[8]"),
            ("global int* p = n ? 0 : x; p[i] = 0;", 0, 1, "wrote through a null pointer"),
            (
                "*(global int*)(n ? 0x12345678ul + 4 * i : (ulong)(x + i)) = 0;",
                0,
                1,
                "wrote at 0x12345678, in no memory",
            ),
            (
                "*(global int*)((global char*)x + 4 * i + n) = 0;",
                4,
                2,
                "wrote `x` at byte 2, which is not aligned to 4",
            ),
        ],
    );
}

#[test]
fn built_in_functions_are_checked() {
    let copy = "local int tile[4]; event_t done = async_work_group_copy(tile, x + n, 4, 0); \
        wait_group_events(1, &done); y[i] = tile[i];";
    assert_faults(
        "typedef struct { int a[3]; } Three;",
        &[
            ("y[i] = vload4(0, x + n).w;", 4, 5, "read x[8]"),
            ("vstore2((int2)0, i + n, x);", 0, 1, "wrote x[8]"),
            ("vstore_half(1.0f, i + n, (global half*)x);", 12, 13, "wrote x[8]"),
            ("atomic_inc(x + n);", 7, 8, "wrote x[8]"),
            ("fract(1.5f, (global float*)x + i + n);", 4, 5, "wrote x[8]"),
            ("if (i == 0) ((global Three*)x)[n] = *(global Three*)y;", 1, 2, "wrote x[8]"),
            (copy, 4, 5, "read x[8]"),
            ("if (n) __builtin_unreachable(); x[i] = 0;", 0, 1, "unreachable"),
        ],
    );
}

#[test]
fn a_bad_read_gives_zero_and_a_bad_write_is_skipped() {
    let (outcome, x, y) = run_body(&bodies("", ["x[i] = y[i + n] + 5; y[i * n] = 2;"]), 0, 6);
    assert_eq!(
        (fault_of(outcome).work_item, x, y),
        (vec![2], vec![7, 7, 5, 5, 1, 1, 1, 1], vec![2; 8])
    );
}

#[test]
fn null_and_local_arguments_have_their_sizes() {
    let pro_que =
        checked("kernel void k(global int* x, local int* tile) { tile[3] = 1; x[0] = tile[3]; }");
    let (x, kernel) = (buffer(&pro_que, &[0]), kernel(&pro_que, "k"));
    kernel.run_with((&x, LocalMem::<i32>::new(4))).unwrap();
    assert_eq!(x.to_vec().unwrap(), [1]);
    kernel.run_with((&x, LocalMem::<i32>::new(3))).unwrap();
    assert!(fault_of(x.to_vec()).to_string().contains("wrote tile[3], but `tile` has 3 elements"));
    kernel.run_with((None::<&Buffer<i32>>, LocalMem::<i32>::new(4))).unwrap();
    let fault = fault_of(pro_que.queue().finish());
    assert_eq!((fault.kind, fault.name.as_deref()), (FaultKind::BadPointer, Some("x")));
}

#[test]
fn a_proof_is_made_again_when_the_launch_changes() {
    let pro_que = checked(
        "kernel void k(global int* x, int n) { for (int i = 0; i < n; i++) x[i + get_global_id(0)] += 0; }",
    );
    let (kernel, [long, short]) =
        (kernel(&pro_que, "k"), [8, 4].map(|len| buffer(&pro_que, &vec![0; len])));
    for (x, n, offset, is_inside) in [
        (&long, 8, 0, true),
        (&long, 9, 0, false),
        (&long, 8, 0, true),
        (&short, 8, 0, false),
        (&long, 8, 1, false),
        (&short, -5, 9, true),
    ] {
        kernel.cmd().global_work_offset(offset).run_with((x, n)).unwrap();
        assert_eq!(pro_que.queue().finish().is_ok(), is_inside, "{n} from {offset}");
    }
}

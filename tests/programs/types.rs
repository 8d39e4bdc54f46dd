//! Arguments for parameters whose types only the compiler knows: typedefs, structs and arrays.

use ocl_dyn::ErrorKind::InvalidInput;
use ocl_dyn::builders::{ArgValConverter, ProgramBuilder};
use ocl_dyn::core::DataType;
use ocl_dyn::enums::MemObjectType;
use ocl_dyn::ffi::Function;
use ocl_dyn::prm::{Float2, Float3, Float4};
use ocl_dyn::{
    Buffer, Kernel, KernelParamKind, LocalMem, OclPrm, OclStruct, Program, ProgramContainer, Queue,
    Result, TypeDetail, ocl_struct,
};
use tempfile::tempdir;
use testkit::{Shared, require};

use crate::{assert_error, context, write};

ocl_struct! {
    struct Point { x: f32, y: f32 }
    struct Range { start: u32, end: u32 }
    struct Triple { values: [f32; 3] }
}

macro_rules! require_signatures {
    () => {
        require!(context().supports(Function::clGetKernelArgInfo), "argument info", since "1.2")
    };
}

const SOURCE: &str = "
    #include \"types.h\"
    typedef struct { float x, y; } by_hand;
    typedef Point vertex;
    typedef real row[3];
    typedef void nothing;
    typedef half small;
    typedef sampler_t lookup;
    enum mode { FAST, EXACT };
    union bits { float number; uchar bytes[6]; };
    KERNEL void scale(global real *x, real by, local real *tile) { *x *= by; }
    KERNEL void structs(global vertex *points, Point point, constant by_hand *others, by_hand other) {
        points->x = point.y + others->x + other.y;
    }
    KERNEL void arrays(
        global row *rows, global const float (*quads)[4], global short (*cubes)[2][3][4],
        global Point (*pairs)[2]
    ) {}
    KERNEL void others(
        global bool *flags, global size_t *sizes, global nothing *any, global small *halves,
        global real4 *vectors, enum mode mode, union bits bits, lookup sampler
    ) {}
    #define real double
    #define float4 int";

/// The source, whose kernels begin with the word `kernel` or hide it in a macro. The library can
/// guess the names of the types only in the first case, and needs a second build in the other.
fn builder(is_hidden: bool) -> ProgramBuilder<'static> {
    let header = "#define JOIN(a, b) a##b\n#define WIDE(type) JOIN(type, 4)\n\
                  typedef PRECISION base;\ntypedef base real;\ntypedef WIDE(PRECISION) real4;";
    let mut builder = Program::builder();
    builder.header("types.h", header).src(Point::typedef() + &Range::typedef());
    builder.cmplr_opt("-D PRECISION=float -D KERNEL=kernel -Werror");
    builder.src(if is_hidden { SOURCE.into() } else { SOURCE.replace("KERNEL", "kernel") }).clone()
}

fn programs() -> &'static [Program; 2] {
    static PROGRAMS: Shared<[Program; 2]> =
        Shared::new(|| [false, true].map(|is_hidden| builder(is_hidden).build(context()).unwrap()));
    &PROGRAMS
}

fn queue() -> Queue {
    static QUEUE: Shared<Queue> =
        Shared::new(|| Queue::new(context(), context().devices()[0], None).unwrap());
    QUEUE.clone()
}

fn kernel(program: &Program, name: &str) -> Kernel {
    let mut builder = Kernel::builder();
    builder.program(program).name(name).queue(queue()).global_work_size(1);
    builder.defer_args().build().unwrap()
}

fn holding<T: OclPrm>(value: T) -> Buffer<T> {
    Buffer::builder().queue(queue()).len(4).fill_val(value).build().unwrap()
}

fn buffer<T: OclPrm>() -> Buffer<T> {
    holding(T::default())
}

fn set<'a, T: OclPrm>(
    on: &Kernel,
    name: &str,
    arg: impl Into<ArgValConverter<'a, T>>,
) -> Result<()> {
    on.set_arg(name, arg)
}

#[test]
fn a_typedef_is_checked_as_the_type_that_it_names() {
    require_signatures!();
    for program in programs() {
        let (scale, x) = (kernel(program, "scale"), holding(3f32));
        assert_error(set(&scale, "by", 10i32), InvalidInput, &["`real by`", "`i32`", "is `float`"]);
        assert_error(set(&scale, "by", 2.5f64), InvalidInput, &["`f64`", "is `float`"]);
        assert_error(set(&scale, "x", buffer::<f64>()), InvalidInput, &["`f64`", "are `float`"]);
        assert_error(set(&scale, "tile", LocalMem::<i32>::new(1)), InvalidInput, &["are `float`"]);
        // SAFETY: the kernel uses the first element.
        unsafe { scale.launch((&x, 2.5f32, LocalMem::<f32>::new(1))).unwrap() };
        assert_eq!(x.to_vec().unwrap()[0], 7.5);
    }
}

#[test]
fn a_struct_is_checked_by_its_size_and_one_of_ours_by_its_name() {
    require_signatures!();
    for program in programs() {
        let (structs, points) = (kernel(program, "structs"), buffer::<Point>());
        // Our struct passes for one of the same size that was written in C, whatever its name.
        let (point, others) = (Point { x: 1.0, y: 2.0 }, holding(Point { x: 40.0, y: 0.0 }));
        // SAFETY: the kernel uses the first elements.
        unsafe { structs.launch((&points, point, &others, point)).unwrap() };
        assert_eq!(points.to_vec().unwrap()[0].x, 44.0);

        // Each slot now holds a struct, which must not let another one through.
        for name in ["point", "other"] {
            let result = set(&structs, name, Triple::default());
            assert_error(result, InvalidInput, &["12 bytes of `Triple`", "of 8 bytes"]);
        }
        for name in ["points", "others"] {
            let result = set(&structs, name, buffer::<Triple>());
            assert_error(result, InvalidInput, &["`Triple`", "of 8 bytes", "given have 12"]);
        }
        assert_error(
            set(&structs, "point", Range::default()),
            InvalidInput,
            &["`Range`", "`Point`"],
        );
        assert_error(
            set(&structs, "points", buffer::<Range>()),
            InvalidInput,
            &["`Range`", "`Point`"],
        );
        assert_error(set(&structs, "point", 1f32), InvalidInput, &["`f32`", "of 8 bytes"]);

        set(&structs, "points", buffer::<u8>()).unwrap();
        set(&structs, "points", buffer::<f32>()).unwrap();
        set(&structs, "points", buffer::<Float4>()).unwrap();
        set(&structs, "point", Float2::new(1.0, 2.0)).unwrap();
    }
}

#[test]
fn a_pointer_to_an_array_takes_its_elements_or_whole_arrays() {
    require_signatures!();
    for program in programs() {
        let arrays = kernel(program, "arrays");
        set(&arrays, "rows", buffer::<f32>()).unwrap();
        set(&arrays, "rows", buffer::<Triple>()).unwrap();
        set(&arrays, "quads", buffer::<Float4>()).unwrap();
        set(&arrays, "cubes", buffer::<i16>()).unwrap();
        set(&arrays, "pairs", buffer::<Point>()).unwrap();
        for result in [
            set(&arrays, "rows", buffer::<i32>()),
            set(&arrays, "rows", buffer::<Float3>()),
            set(&arrays, "rows", buffer::<Point>()),
            set(&arrays, "quads", buffer::<f64>()),
            set(&arrays, "cubes", buffer::<i32>()),
            set(&arrays, "pairs", buffer::<Range>()),
        ] {
            assert_error(result, InvalidInput, &["its elements are"]);
        }
    }
}

#[test]
fn every_other_type_is_resolved() {
    require_signatures!();
    let global =
        |name| KernelParamKind::Global { pointee: DataType::parse(name), read_only: false };
    let is_wide = context().devices()[0].address_bits().unwrap() == 64;
    let expected = [
        (global("uchar"), None),
        (global(if is_wide { "ulong" } else { "uint" }), None),
        (global("void"), Some(TypeDetail::Void)),
        (global("half"), None),
        (global("float4"), None),
        (KernelParamKind::Value { ty: DataType::parse("uint"), size: Some(4) }, None),
        (
            KernelParamKind::Value { ty: None, size: Some(8) },
            Some(TypeDetail::Struct { size: 8, name: None }),
        ),
        (KernelParamKind::Sampler, None),
    ];
    for program in programs() {
        let signature = program.signature("others").unwrap();
        let params: Vec<_> =
            signature.params.iter().map(|it| (it.kind, it.detail.clone())).collect();
        assert_eq!(params, expected);
        let others = kernel(program, "others");
        assert_error(
            set(&others, "flags", buffer::<i32>()),
            InvalidInput,
            &["`global bool* flags`"],
        );
        assert_error(set(&others, "sampler", 0u64), InvalidInput, &["`lookup sampler`"]);
        set(&others, "any", buffer::<Triple>()).unwrap();
    }
}

#[test]
fn the_questions_add_no_kernel_and_are_part_of_the_first_build_where_they_can_be() {
    require_signatures!();
    for (program, is_hidden) in programs().iter().zip([false, true]) {
        let mut names = program.kernel_names().unwrap();
        names.sort();
        assert_eq!(names, ["arrays", "others", "scale", "structs"]);
        assert_eq!(program.kernels().unwrap().len(), 4);
        assert_eq!(program.source().unwrap().contains("<question 0>"), !is_hidden);
    }
}

#[test]
fn a_struct_that_is_never_defined_leaves_the_others_checked() {
    require_signatures!();
    let source = "struct hidden; typedef int count;
        kernel void take(global struct hidden *state, global struct { int x; } *unnamed, count n) {}";
    let program = Program::builder().src(source).build(context()).unwrap();
    let params = &program.signature("take").unwrap().params;
    assert_eq!(params.iter().map(|it| it.is_checked()).collect::<Vec<_>>(), [false, false, true]);
    set(&kernel(&program, "take"), "state", buffer::<Triple>()).unwrap();
}

#[test]
fn a_source_that_defines_a_built_in_function_is_checked_too() {
    require_signatures!();
    let source = "typedef short count;
        __attribute__((overloadable)) float cospi(float x);
        __attribute__((overloadable)) float cospi(float x) { return x; }
        #if 1
        kernel void take(count n) {}
        #endif";
    let program = Program::builder().src(source).build(context()).unwrap();
    assert_error(set(&kernel(&program, "take"), "n", 1i32), InvalidInput, &["is `short`"]);
}

#[test]
fn a_struct_named_like_a_queue_is_a_value() {
    require_signatures!();
    let source = "typedef struct { uint head, tail; } queue_t;
        kernel void size(global uint *out, queue_t queue) { *out = queue.tail - queue.head; }";
    let program = Program::builder().src(source).cmplr_opt("-cl-std=CL1.2").build(context());
    let (program, out) = (program.unwrap(), buffer::<u32>());
    assert_eq!(program.signature("size").unwrap().params[1].type_name, "queue_t");
    // SAFETY: the kernel writes the first element.
    unsafe { kernel(&program, "size").launch((&out, Range { start: 3, end: 10 })).unwrap() };
    assert_eq!(out.to_vec().unwrap()[0], 7);
}

#[test]
fn an_image_behind_a_typedef_has_its_type() {
    require_signatures!();
    let source = "typedef image3d_t volume; typedef write_only image2d_t target;
        kernel void slice(volume from, target to) {}";
    let program = Program::builder().src(source).build(context()).unwrap();
    let params = &program.signature("slice").unwrap().params;
    let expected =
        [MemObjectType::Image3d, MemObjectType::Image2d].map(TypeDetail::Image).map(Some);
    assert_eq!(params.iter().map(|it| it.detail.clone()).collect::<Vec<_>>(), expected);
}

#[test]
fn atomics_are_checked_as_their_values() {
    require_signatures!();
    testkit::skip_on!(Oclgrind: "is OpenCL 1.2");
    let source = "kernel void count(global atomic_int *hits, global atomic_float *sum) {}";
    let program = Program::builder().src(source).cmplr_opt("-cl-std=CL3.0").build(context());
    let count = kernel(&program.unwrap(), "count");
    count.set_args((buffer::<i32>(), buffer::<f32>())).unwrap();
    assert_error(set(&count, "hits", buffer::<f32>()), InvalidInput, &["are `int`"]);
}

#[test]
fn each_linked_object_has_its_own_typedefs() {
    testkit::skip_on!(Wine: "has no clCompileProgram");
    require!(context().devices()[0].supports_linking(), "a linker", since "1.2");
    let source = |name, ty| format!("typedef {ty} real; kernel void {name}(real x) {{}}");
    let object = Program::builder().src(source("first", "float")).compile(context()).unwrap();
    let program =
        Program::builder().src(source("second", "int")).link_with(&object).build(context());
    let [first, second] = ["first", "second"].map(|name| kernel(program.as_ref().unwrap(), name));
    assert_error(set(&first, "x", 1i32), InvalidInput, &["is `float`"]);
    assert_error(set(&second, "x", 1f32), InvalidInput, &["is `int`"]);
}

#[test]
fn the_answers_travel_in_containers_and_the_cache() {
    require_signatures!();
    let folder = tempdir().unwrap();
    let source = "typedef struct { float x[5]; } item; typedef short count;
        kernel void take(global item (*pairs)[2], count n) {}";
    let mut builder = Program::builder();
    builder.src_file(write(&folder, "take.cl", source)).cache_dir(folder.path().join("cache"));
    let [built, cached] = [(); 2].map(|()| builder.build(context()).unwrap());
    let container = ProgramContainer::from_bytes(&built.to_container().unwrap().to_bytes());
    let loaded = Program::builder().container(container.unwrap()).build(context()).unwrap();
    assert!(cached.is_from_cache());
    for program in [cached, loaded] {
        assert_eq!(program.signature("take"), built.signature("take"));
        assert_eq!(program.kernels().unwrap().len(), 1);
        let take = kernel(&program, "take");
        assert_error(set(&take, "n", 1i32), InvalidInput, &["is `short`"]);
        assert_error(set(&take, "pairs", buffer::<Point>()), InvalidInput, &["of 20 bytes"]);
    }
}

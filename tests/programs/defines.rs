//! Macros from the host: numbers keep their values, and text stays text.

use ocl_dyn::ErrorKind::InvalidInput;
use ocl_dyn::builders::{BuildOpt, Number};
use ocl_dyn::{ProQue, Program};

use crate::{STORE, assert_error, context, run};

#[test]
fn a_number_has_exactly_its_value_and_its_type() {
    // Each is a number, the type that it is seen as, and the bits of that.
    let mut cases: Vec<(Number, &str, u64)> = vec![
        (i32::MIN.into(), "uint", 1 << 31),
        ((-7i8).into(), "uint", u64::from(-7i32 as u32)),
        (u32::MAX.into(), "uint", u32::MAX.into()),
        (true.into(), "uint", 1),
        (i64::MIN.into(), "ulong", 1 << 63),
        (5u64.into(), "ulong", 5),
        (u64::MAX.into(), "ulong", u64::MAX),
    ];
    for float in [0.1, -0.0, 3.0, 1e20, f32::MAX, f32::MIN_POSITIVE, f32::NEG_INFINITY] {
        cases.push((float.into(), "uint", float.to_bits().into()));
    }
    if context().devices()[0].extensions().unwrap().to_string().contains("cl_khr_fp64") {
        for double in [0.1, -1e300, std::f64::consts::PI, f64::INFINITY] {
            cases.push((double.into(), "ulong", double.to_bits()));
        }
    }
    let (mut builder, mut body) = (Program::builder(), String::new());
    for (index, (number, ty, _)) in cases.iter().enumerate() {
        builder.define(format!("N{index}"), number.clone());
        // `as_` does not compile for a value of another size.
        body += &format!("out[{index}] = as_{ty}(N{index});\n");
    }
    builder.define("NOT", f32::NAN).src("#if N1 != -7 || N6 < N2\n#error\n#endif");
    builder.src(format!("kernel void bits(global ulong *out) {{ if (isnan(NOT)) {{ {body} }} }}"));
    let pro_que = ProQue::builder().context(context().clone()).prog_bldr(builder).dims(1).build();
    let pro_que = pro_que.unwrap();
    let out = pro_que.buffer_builder::<u64>().len(cases.len()).build().unwrap();
    // SAFETY: the kernel writes one element for each case.
    unsafe { pro_que.kernel_builder("bits").arg(&out).build().unwrap().enq().unwrap() };
    assert_eq!(out.to_vec().unwrap(), cases.iter().map(|case| case.2).collect::<Vec<_>>());
}

#[test]
fn a_definition_cannot_become_code_or_options() {
    let both = |ident: &str, val: &str| {
        let (ident, val) = (ident.to_owned(), val.to_owned());
        [BuildOpt::include_def(&ident, val.clone()), BuildOpt::CmplrDefine { ident, val }]
    };
    for (name, value, cause) in [
        ("V=4 -D W", "1", "identifier"),
        ("", "1", "identifier"),
        ("V\n", "int injected;", "identifier"),
        ("F(x) x\n#define G(y)", "1", "identifier"),
        ("V", "1\nint injected;", "one line"),
        ("V", "1\rint injected;", "one line"),
        ("V", "1\\", "one line"),
        ("V", "1/*", "open comment"),
    ] {
        for option in both(name, value) {
            assert_error(crate::storing(1).bo(option).build(context()), InvalidInput, &[cause]);
        }
    }
    let [long, _] = both("SUM(a, b)", "a + \\\r\n b");
    let [_, letter] = both("LETTER", "'\\n'");
    let [_, dashes] = both("VALUE", "SUM(LETTER, 5) -D");
    let mut builder = Program::builder();
    builder.bo(long).bo(letter).bo(dashes).src("enum { D = 2 };").src(STORE);
    assert_eq!(run(&builder.build(context()).unwrap(), "store"), 13);
}

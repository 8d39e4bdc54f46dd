//! Which file an `#include` finds, and how it is read.

use std::path::Path;

use ocl_dyn::ErrorKind::{Build, InvalidInput};
use ocl_dyn::Program;
use ocl_dyn::builders::ProgramBuilder;
use tempfile::tempdir;
use testkit::Isolated;

use crate::{STORE, assert_error, context, run, write};

#[track_caller]
fn value(builder: &mut ProgramBuilder) -> i32 {
    run(&builder.clone().src(STORE).build(context()).unwrap(), "store")
}

fn defining(folder: impl AsRef<Path>, name: &str, value: i32) {
    write(folder, name, format!("#define VALUE {value}\n"));
}

#[test]
fn the_file_beside_the_includer_comes_first_and_the_working_folder_last() {
    let folder = tempdir().unwrap();
    let outcome = Isolated::new().current_dir(&folder).run(|| {
        let mut builder = Program::builder();
        builder.src_file(write("a", "a.cl", "#include \"config.h\""));
        defining(".", "config.h", 1);
        assert_eq!(value(&mut builder), 1);
        defining("given", "config.h", 2);
        assert_eq!(value(builder.cmplr_opt("-I given")), 2);
        assert_eq!(value(builder.header("config.h", "#define VALUE 3")), 3);
        defining("a", "config.h", 4);
        assert_eq!(value(&mut builder), 4);

        let mut builder = Program::builder();
        builder.src_file(write("a", "angle.cl", "#include <config.h>"));
        assert_eq!(value(builder.include_dir("given")), 2);
        let mut builder = Program::builder();
        builder.src_file(write("a", "macro.cl", "#include TEXT(NAME.h)"));
        assert_eq!(value(builder.cmplr_opt("-D NAME=config -D TEXT(x)=Q(x) -D Q(x)=#x")), 4);
    });
    outcome.assert_success();
}

#[test]
fn each_file_gets_the_header_beside_it() {
    let (folder, mut builder) = (tempdir().unwrap(), Program::builder());
    for (name, number) in [("first", 1), ("second", 20)] {
        write(&folder, &format!("{name}/config.h"), format!("#undef N\n#define N {number}"));
        let source = format!("#include \"config.h\"\nenum {{ {name} = N }};");
        builder.src_file(write(&folder, &format!("{name}/k.cl"), source));
    }
    builder.header("lib/outer.h", "#include \"./inner.h\"").header("inner.h", "#error");
    builder.header("lib/inner.h", "enum { third = 300 };");
    assert_eq!(
        value(builder.src("#include <lib/outer.h>\n#define VALUE first + second + third")),
        321
    );
}

#[test]
fn headers_are_read_as_the_main_file_is() {
    let folder = tempdir().unwrap();
    let wide = "\u{feff}#define A 1 // caf\u{e9}\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    write(&folder, "wide.h", wide.collect::<Vec<_>>());
    write(&folder, "sub/old.h", b"// caf\xe9\r#define B 2 \\");
    let source = "#include \"wide.h\"\r\n#include \"sub\\old.h\"\r\n#define VALUE A + B";
    assert_eq!(value(Program::builder().src_file(write(&folder, "main.cl", source))), 3);
}

#[cfg(unix)]
#[test]
fn a_folder_may_have_any_name() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use ocl_dyn::builders::BuildOpt;

    let (top, mut builder) = (tempdir().unwrap(), Program::builder());
    let folder = |name: &[u8], index: usize| {
        let folder = top.path().join(OsStr::from_bytes(name));
        write(&folder, &format!("{index}.h"), format!("+ {}", 1 << index));
        folder
    };
    let text = |name: &[u8], index| folder(name, index).to_str().unwrap().to_owned();
    builder
        .src("enum { VALUE = 0")
        .bo(BuildOpt::CmplrInclDir { path: text(b"say \"hi\" it's", 0) });
    builder.include_dir(folder(b"caf\xe9", 1));
    builder.cmplr_opt(format!("-I {}", text(b"a b", 2).replace(' ', "\\ ")));
    builder.cmplr_opt(format!("-I {} -w", text(b"C:\\inc\\", 3)));
    builder.cmplr_opt(format!("-I '{}'", text(b"c d", 4)));
    write(folder(b"\"caf\xe9\" ??", 5), "beside.h", "enum { BESIDE = 32 };");
    builder.src_file(write(folder(b"\"caf\xe9\" ??", 5), "k.cl", "#include \"beside.h\""));
    for index in 0..5 {
        builder.src(format!("#include <{index}.h>"));
    }
    assert_eq!(value(builder.src("+ BESIDE };")), 63);
}

#[test]
fn the_compiler_chooses_between_the_files_that_a_macro_may_name() {
    let mut builder = Program::builder();
    builder.header("device.h", "#define VALUE 1").header("host.h", "#error");
    let source = "#if CLK_LOCAL_MEM_FENCE\n#define PART \"device.h\"\n#else\n#define PART \"host.h\"\n\
                  #endif\n#include PART";
    assert_eq!(value(builder.src(source)), 1);
}

#[test]
fn the_rest_of_the_preprocessor_sees_the_same_files() {
    let folder = tempdir().unwrap();
    write(&folder, "once.h", "#pragma once\nenum { ONCE = 1 };");
    write(&folder, "forced.h", "enum { FORCED = 2 };");
    write(&folder, "first/next.h", "#include_next <next.h>");
    write(&folder, "second/next.h", "enum { NEXT = 4 };");
    let source = "
        #ifndef PASS
        #define PASS 1
        #if CLK_LOCAL_MEM_FENCE
        #include \"once.h\"
        #endif
        #include \"first/../once.h\"
        #if __has_include(\"once.h\") && !__has_include(\"absent.h\")
        #include <next.h>
        #endif
        #include __FILE__
        #elif PASS == 1
        #define VALUE ONCE + FORCED + NEXT
        #endif";
    let mut builder = Program::builder();
    builder.src_file(write(&folder, "main.cl", source)).cmplr_opt("-include forced.h");
    builder.include_dir(folder.path().join("first")).include_dir(folder.path().join("second"));
    assert_eq!(value(&mut builder), 7);
}

#[test]
fn errors_name_the_users_file_and_line() {
    let folder = tempdir().unwrap();
    let within = |name| format!("{}{name}", if cfg!(windows) { "a 'b'\\" } else { "a \"b\"/" });
    let header = write(&folder, &within("inner.h"), "\n\nconstant int a = first_typo;");
    write(&folder, &within("unused.h"), "\n\n\n\n\n\n\n\n");
    let source = "#include \"inner.h\"\nconstant int b = second_typo;\n\
                  #ifdef HOST\n#include \"unused.h\"\n#endif\nconstant int c = third_typo;";
    let main = write(&folder, &within("main.cl"), source);
    let result = Program::builder()
        .src_file(&main)
        .header("memory.h", "\nconstant int d = fourth_typo;")
        .src_named("embedded.cl", "#include \"memory.h\"\n\n\n\nconstant int e = fifth_typo;")
        .build(context());
    let [header, main] = [header, main].map(|path| path.display().to_string());
    let places = [&format!("{header}:3:"), &format!("{main}:2:"), &format!("{main}:6:")];
    assert_error(
        result,
        Build,
        &[places[0], places[1], places[2], "memory.h:2:", "embedded.cl:5:"],
    );
    let result = Program::builder().src_named("k.cl", "\n#include \"absent.h\"").build(context());
    assert_error(result, Build, &["k.cl:2:", "absent.h"]);
}

#[test]
fn a_header_that_cannot_be_read_is_an_error_only_where_it_is_used() {
    let folder = tempdir().unwrap();
    let build = |contents: &[u8], condition: &str| {
        write(&folder, "bad.h", contents);
        let source = format!("#if {condition}\n#include \"bad.h\"\n#endif\n#define VALUE 1");
        Program::builder().src_file(write(&folder, "main.cl", source)).src(STORE).build(context())
    };
    let cases: [(&[u8], _); 5] = [
        (b"\nconstant char s[] = \"caf\xe9\";", ["bad.h:2", "not valid UTF-8"]),
        (b"i\0n\0t\0", ["bad.h:1", "byte order mark"]),
        (b"\n/* open", ["bad.h:2", "never closed"]),
        (b"#if 1\n", ["bad.h:1", "no #endif"]),
        (b"#endif\n", ["bad.h:1", "no #if"]),
    ];
    for (contents, words) in cases {
        assert_error(build(contents, "1"), InvalidInput, &words);
    }
    assert_error(build(cases[0].0, "CLK_LOCAL_MEM_FENCE"), Build, &cases[0].1);
    build(cases[0].0, "defined(HOST)").unwrap();
}

#[test]
fn what_only_the_compiler_knows_still_leads_to_the_file_beside_the_includer() {
    let folder = tempdir().unwrap();
    let outcome = Isolated::new().current_dir(&folder).run(|| {
        for name in ["right.h", "1.h"] {
            defining(".", name, -1);
            defining("k/my sub", name, 1);
        }
        write("k/my sub", "wrong.h", "#define VALUE -2");
        write("k/my sub", "only.h", "_Pragma(\"once\")\nenum { ONLY };");
        // This looks like an include guard, and is a macro of the compiler's.
        let old = "#ifndef M_PI_F\n#define M_PI_F 3\n#define OLD\n#include \"only.h\"\n#endif";
        write("k/my sub", "old.h", old);
        let choose = |test: &str| {
            format!("{test}\n#define F \"right.h\"\n#else\n#define F \"wrong.h\"\n#endif\n#include F")
        };
        let right = "#include \"right.h\"";
        for header in [
            choose("#define N \"only.h\"\n#if __has_include(N) && defined(N)"),
            choose("#define HAS(x) __has_include(x)\n#if HAS(\"no.h\")\n#elif HAS(\"only.h\")"),
            choose("#include \"old.h\"\n#ifndef OLD"),
            choose("#define A 0\n#define B 0\n#ifdef A || B"),
            format!("#include \"old.h\"\n#include \"only.h\"\n#include \"only.h\"\nenum {{ A = ONLY }};\n{right}"),
            format!("#include \"old.h\"\n#ifndef OLD\n{right}\n#endif"),
            "#define F \"right.h\"\n#pragma push_macro(\"F\")\n#undef F\n#pragma pop_macro(\"F\")\n#include F".into(),
            "#define Q(x) #x\n#define TEXT(x) Q(x)\n#include TEXT(__ENDIAN_LITTLE__.h)".into(),
            format!("#if !defined(T) || UNSET\n#define T\n#include \"h.h\"\n#include \"h.h\"\n{right}\n#endif"),
        ] {
            write("k/my sub", "h.h", &header);
            let main = write("k", "main.cl", "#include \"my sub/h.h\"");
            assert_eq!(value(Program::builder().src_file(main)), 1, "{header}");
        }
        let nameless = Program::builder().src_named("k.cl", "\n#include UNSET").build(context());
        assert_error(nameless, Build, &["k.cl:2:"]);
    });
    outcome.assert_success();
}

#[test]
fn options_search_as_they_do_in_a_c_compiler() {
    let folder = tempdir().unwrap();
    let outcome = Isolated::new().current_dir(&folder).run(|| {
        for (number, folder) in (1..).zip([".", "k", "quoted", "any"]) {
            defining(folder, "v.h", number);
        }
        let with = |source: &str, options: &str| {
            Program::builder().src_file(write("k", "k.cl", source)).cmplr_opt(options).clone()
        };
        assert_eq!(value(&mut with("//", "-include v.h")), 1);
        assert_eq!(value(&mut with("#include <v.h>", "-iquote quoted -I any")), 4);
        let mut builder = Program::builder();
        assert_eq!(value(builder.src("#include \"v.h\"").cmplr_opt("-I any -iquote quoted")), 3);
        let injecting = with("//", "-include \"v.h\"\"\nint injected;\"").build(context());
        assert_error(injecting, InvalidInput, &["-include", "quote"]);
    });
    outcome.assert_success();
}

//! Sizes, offsets, constants and signatures against the installed C headers.
//!
//! A Rust program that includes the generated files prints what they say as C conditions, and a C
//! program that includes the headers prints those that are false.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use ocl_dyn::ffi::{Dispatch, Function};
use testkit::{compile_c, repository, scratch};

use crate::output;

const PRELUDE: &str = "#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#include <CL/cl_icd.h>
#include <CL/cl_layer.h>
#include <stddef.h>
#include <stdio.h>
";

/// What the registry has changed since the headers of 2023, in a provisional extension.
const CHANGED: &[&str] =
    &["CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR", "cl_mutable_dispatch_config_khr"];

fn generated(file: &str) -> PathBuf {
    repository().join("ocl-dyn-sys/src/generated").join(file)
}

/// The words of the headers once they are preprocessed, and the names of their macros.
fn known_words(folder: &Path) -> HashSet<String> {
    let file = folder.join("prelude.c");
    fs::write(&file, PRELUDE).unwrap();
    let mut text = output(Command::new("cc").args(["-E", "-P"]).arg(&file));
    let macros = output(Command::new("cc").args(["-E", "-dM"]).arg(&file));
    text.extend(
        macros.lines().filter_map(|line| line.split(' ').nth(1)).flat_map(|name| [" ", name]),
    );
    text.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_owned).collect()
}

/// Rust statements that each print one `CHECK` of a constant, a type or a field.
fn data_statements(known: &HashSet<String>) -> String {
    let mut code = String::new();
    let mut print = |kind: &str, name: &str, condition: &str, value: &str| {
        writeln!(code, r#"println!("CHECK({kind}, {name}, {condition} == {{}})", {value});"#)
            .unwrap();
    };
    let text = ["constants.rs", "types.rs"]
        .map(|file| fs::read_to_string(generated(file)).unwrap())
        .concat();
    let mut parent = "";
    for line in text.lines() {
        let words: Vec<_> =
            line.split([' ', ':', ';', ',']).filter(|word| !word.is_empty()).collect();
        if let ["pub", "struct", name, ..] = words[..] {
            parent = name;
        }
        match words[..] {
            ["pub", "const" | "type" | "struct", name, ..] if !known.contains(name) => {}
            ["pub", "const", name, "f32", ..] => print(
                "constant",
                name,
                &format!("BITS(float, {name})"),
                &format!("Bits({name}.into())"),
            ),
            ["pub", "const", name, "f64", ..] => {
                print("constant", name, &format!("BITS(double, {name})"), &format!("Bits({name})"))
            }
            ["pub", "const", name, ..] => {
                print("constant", name, name, &format!("Cast({name:?}, {name} as u64)"))
            }
            ["pub", item @ ("type" | "struct"), name, ..] => {
                print("size", name, &format!("sizeof({name})"), &format!("size_of::<{name}>()"));
                print(
                    "alignment",
                    name,
                    &format!("_Alignof({name})"),
                    &format!("align_of::<{name}>()"),
                );
                if item == "type" && !line.contains('*') {
                    let condition = format!("(({name})-1 < ({name})0)");
                    print("sign", name, &condition, &format!("is_signed::<{name}>()"));
                }
            }
            ["pub", field, ..] if known.contains(parent) => {
                let offset = format!("offsetof({parent}, {})", field.trim_end_matches('_'));
                print(
                    "offset",
                    parent,
                    &offset,
                    &format!("std::mem::offset_of!({parent}, {field})"),
                );
            }
            _ => {}
        }
    }
    code
}

fn data_checks(folder: &Path, known: &HashSet<String>) -> String {
    let program = include_str!("probe.rs.in")
        .replace("GENERATED", generated("").to_str().unwrap())
        .replace("STATEMENTS", &data_statements(known));
    let (source, probe) = (folder.join("probe.rs"), folder.join("probe"));
    fs::write(&source, program).unwrap();
    let rustc = env::var_os("RUSTC").unwrap_or("rustc".into());
    output(Command::new(rustc).arg("--edition=2024").arg(source).arg("-o").arg(&probe));
    output(&mut Command::new(probe))
}

/// Splits at the commas that are in no parentheses.
fn parameters(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim).filter(|parameter| !parameter.is_empty())
}

/// The C spelling of a Rust type.
fn c_type(rust: &str) -> String {
    let rust = rust.strip_prefix("Option<").map_or(rust, |inner| &inner[..inner.len() - 1]);
    if let Some(function) = rust.strip_prefix("unsafe extern \"system\" fn(") {
        let (list, result) = function.rsplit_once(')').unwrap();
        let types =
            parameters(list).map(|text| c_type(text.split_once(": ").map_or(text, |(_, ty)| ty)));
        let types = types.reduce(|all, ty| format!("{all}, {ty}")).unwrap_or("void".to_owned());
        return format!("{} (*)({types})", c_type(result.strip_prefix(" -> ").unwrap_or("c_void")));
    }
    match rust.split_once(' ') {
        // C has no way to take both `T **` and `const T *const *`, so the headers say `const T **`.
        Some(("*const", pointee)) if !pointee.starts_with('*') => {
            format!("const {} *", c_type(pointee))
        }
        Some((_, pointee)) => format!("{} *", c_type(pointee)),
        None => match rust {
            "usize" => "size_t",
            "c_uchar" => "unsigned char",
            "c_uint" => "unsigned",
            _ => rust.strip_prefix("c_").unwrap_or(rust),
        }
        .to_owned(),
    }
}

fn function_checks(known: &HashSet<String>) -> String {
    let mut code = String::new();
    for line in fs::read_to_string(generated("pointers.rs")).unwrap().lines() {
        let Some((name, ty)) =
            line.strip_prefix("pub type ").and_then(|rest| rest.split_once("_fn = "))
        else {
            continue;
        };
        let ty = c_type(ty.trim_end_matches(';'));
        let mut words = ty.split([' ', ',', '(', ')', '*']).chain([name]);
        // The headers of Direct3D do not compile here, so its slots have no type.
        if words.all(|word| known.contains(word)) && !name.contains("D3D") && !name.contains("DX9")
        {
            writeln!(
                code,
                "CHECK(signature, {name}, __builtin_types_compatible_p(typeof(&{name}), {ty}))"
            )
            .unwrap();
        }
    }
    let tables = fs::read_to_string(generated("tables.rs")).unwrap();
    let fields =
        tables.lines().filter_map(|line| Some(line.strip_prefix("    pub ")?.split_once(':')?.0));
    for (slot, name) in fields.take(Dispatch::SLOTS).enumerate() {
        assert_eq!(name, Function::ALL[slot].name());
        if known.contains(name) {
            writeln!(
                code,
                "CHECK(slot, {name}, offsetof(cl_icd_dispatch, {name}) == {slot} * sizeof(void *))"
            )
            .unwrap();
        }
    }
    code
}

#[test]
fn once_the_bindings_agree_with_the_c_headers() {
    let folder = scratch("headers");
    let known = known_words(&folder);
    let checks = data_checks(&folder, &known) + &function_checks(&known);

    let mut counts = BTreeMap::new();
    for kind in checks.lines().filter_map(|line| line.split(['(', ',']).nth(1)) {
        *counts.entry(kind).or_insert(0) += 1;
    }
    println!("{counts:?}");
    for (kind, least) in
        [("constant", 800), ("size", 140), ("offset", 40), ("signature", 170), ("slot", 149)]
    {
        assert!(counts[kind] >= least, "{counts:?}");
    }

    let program = format!(
        "{PRELUDE}
        #define BITS(type, x) ((x) != (x) ? 1 : (union {{ double d; cl_ulong u; }}){{(type)(x)}}.u)
        #define CHECK(kind, name, ...) if (!(__VA_ARGS__)) puts(#name);
        int main(void) {{ {checks} }}"
    );
    let different = output(&mut Command::new(compile_c("headers", &program, &["-w"])));
    let different: BTreeSet<_> = different.lines().filter(|name| !CHANGED.contains(name)).collect();
    assert!(different.is_empty(), "{different:#?}");
}

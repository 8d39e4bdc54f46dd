//! The SPIR-V assembly of the Khronos conformance suite, from `../shared/khronos/spirv-tests`.
//!
//! The files hold no inputs, so a launch is made from the kernel's parameters and `khronos.txt`.

use std::fs;
use std::path::PathBuf;

use ocl_dyn_spirv::{Module, ParameterKind};

use super::files::direct;
use crate::declared::matches;
use crate::harness::case::{Case, Trial, Unit, read};

const ENDING: &str = ".spvasm64";

fn folder() -> Option<PathBuf> {
    Some(testkit::shared()?.join("khronos/spirv-tests")).filter(|folder| folder.is_dir())
}

pub fn names() -> Vec<String> {
    let Some(root) = folder() else {
        testkit::log_skip("the Khronos modules: ../shared/khronos/spirv-tests is not there");
        return Vec::new();
    };
    let (mut names, mut paths) = (Vec::new(), vec![root.clone()]);
    while let Some(path) = paths.pop() {
        if let Ok(entries) = fs::read_dir(&path) {
            paths.extend(entries.map(|entry| entry.unwrap().path()));
        }
        let file = path.strip_prefix(&root).unwrap().to_str().unwrap();
        names.extend(file.strip_suffix(ENDING).map(|stem| format!("khronos/{stem}")));
    }
    names.sort();
    names
}

fn unit(stem: &str) -> Unit {
    let text = fs::read_to_string(folder().unwrap().join(format!("{stem}{ENDING}"))).unwrap();
    // The folder says which version a file is for; its own comment is not always right.
    let version = stem.strip_prefix("spv").map_or("1.0", |rest| &rest[..3]);
    Unit::Assembly(format!("; Version: {version}\n{text}"))
}

pub fn case(name: &str, stem: &str) -> Case {
    let mut case = Case { name: name.into(), units: vec![unit(stem)], ..Case::default() };
    let table = read("sets/khronos.txt");
    let (mut work, mut changes) = ("64/16", "");
    for line in table.lines().filter(|line| !line.starts_with('#')) {
        let (pattern, directive) = line.split_once(": ").unwrap_or_default();
        match directive.split_once(' ').filter(|_| matches(pattern, stem)) {
            Some(("work", sizes)) => work = sizes,
            Some(("arguments", list)) => changes = list,
            Some(("link", other)) => case.units.push(unit(other)),
            Some(("define", text)) => case.units.push(Unit::compiled(text.into(), "", "O2")),
            Some(("source", text)) => case.source = Some(text.into()),
            Some(_) => direct(&mut case, directive),
            None => {}
        }
    }

    let modules = case.modules().unwrap();
    let modules: Vec<_> = modules.iter().map(|bytes| Module::parse(bytes).unwrap()).collect();
    let kernel = modules.iter().flat_map(Module::entry_points).next().unwrap();
    let mut launch = format!("{} {work}", kernel.name);
    let mut changes = changes.split(' ');
    for parameter in &kernel.parameters {
        let usual = match parameter.kind {
            ParameterKind::Pointer { pointee: Some(ty), .. } => format!("{ty}[256]"),
            ParameterKind::Pointer { .. } => "uchar[4096]".into(),
            ParameterKind::Value { ty: Some(ty), .. } => format!("{ty}=6"),
            _ => "image2d:float".into(),
        };
        launch += &format!(" {}", changes.next().filter(|it| !it.is_empty()).unwrap_or("_"))
            .replacen(" _", &format!(" {usual}"), 1);
    }
    case.trials.push(Trial::of(&launch));
    case
}

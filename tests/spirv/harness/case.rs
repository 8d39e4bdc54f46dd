//! What is run: a program, its launches with their inputs, and how results are compared.

use std::fs;
use std::ops::Range;
use std::path::PathBuf;

use ocl_dyn::SpecValue;

use super::compare::Rule;
use super::numbers::{Type, hash};
use super::{store, translate};

/// A file or folder under `tests/spirv`.
pub fn path(name: &str) -> PathBuf {
    testkit::repository().join("tests/spirv").join(name)
}

pub fn read(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// One program. Its name alone says how to make it again, in another process too.
#[derive(Default)]
pub struct Case {
    pub name: String,
    /// Each becomes a module, and the modules are linked.
    pub units: Vec<Unit>,
    /// OpenCL C that does the same, if there is any.
    pub source: Option<String>,
    /// The options that `source` is built with.
    pub options: String,
    pub constants: Vec<(u32, SpecValue)>,
    /// Extensions and features without which a device cannot run it.
    pub needs: Vec<String>,
    pub reference: Reference,
    pub trials: Vec<Trial>,
    /// The names of smaller cases that together check the same. They isolate a crash.
    pub parts: Vec<String>,
}

/// What gives a case's right results.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Reference {
    /// The module on Intel's driver, or else the source.
    #[default]
    Module,
    /// The source on Intel's driver, which misreads some of the modules.
    Source,
    /// The source on Oclgrind, which interprets it. Intel's driver crashes on some branches around
    /// barriers, and gets others wrong.
    Interpreted,
}

#[derive(Hash)]
pub enum Unit {
    Assembly(String),
    /// OpenCL C, with the options for clang 15.
    Translated(String, String),
    /// OpenCL C or C++ for OpenCL, with the options for clang 22.
    Compiled(String, String),
    /// OpenCL C, as the library compiles it with clang 22 alone.
    Library(String),
    /// A source, with its level of optimization.
    Zig(String, String),
    Sycl(String, String),
}

/// Launches that share memory, and what to compare after the last.
#[derive(Default)]
pub struct Trial {
    pub name: String,
    pub memory: Vec<Memory>,
    pub launches: Vec<Launch>,
    pub checks: Vec<Check>,
}

#[derive(Clone, Hash)]
pub struct Memory {
    /// What launches call it; empty if only one uses it.
    pub label: String,
    pub bytes: Vec<u8>,
    pub image: Option<Shape>,
}

/// An image of four channels.
#[derive(Clone, Hash)]
pub struct Shape {
    /// Such as `image2d_array`.
    pub kind: String,
    pub channel: Type,
    pub size: [usize; 3],
}

#[derive(Clone, Hash)]
pub struct Launch {
    pub kernel: String,
    pub global: Vec<usize>,
    pub local: Vec<usize>,
    pub offset: Option<Vec<usize>>,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Hash)]
pub enum Argument {
    /// An index into the trial's memory.
    Memory(usize),
    Local(usize),
    Value(Vec<u8>),
    Sampler,
}

/// Checks with one name are counted as one.
pub struct Check {
    pub name: String,
    pub memory: usize,
    pub range: Range<usize>,
    pub rule: Rule,
}

impl Case {
    /// A case whose one module is `source`, compiled at `level`, such as `O1-g` or `c-O2`.
    pub fn compiled(name: &str, source: String, options: &str, level: &str) -> Self {
        Self {
            name: name.into(),
            units: vec![Unit::compiled(source.clone(), options, level)],
            source: Some(source),
            options: options.into(),
            // The module itself is under test.
            reference: if level == "library" { Reference::Source } else { Reference::Module },
            ..Self::default()
        }
    }

    /// The modules, or what the tool said that could not make one.
    pub fn modules(&self) -> Result<Vec<Vec<u8>>, String> {
        let stored = |unit: &Unit| {
            // It changes with the library.
            if matches!(unit, Unit::Library(_)) {
                return unit.module();
            }
            let mut made =
                store::remember(hash(unit), || vec![unit.module().map(|bytes| vec![bytes])]);
            made.remove(0).map(|mut parts| parts.remove(0))
        };
        self.units.iter().map(stored).collect()
    }
}

impl Unit {
    pub fn compiled(source: String, options: &str, level: &str) -> Self {
        match level.split_once('-') {
            None if level == "library" => Self::Library(source),
            Some(("c", level)) => Self::Compiled(source, format!("{options} -{level}")),
            Some(("cpp", level)) => {
                let language = "-cl-std=CLC++2021 -Wno-c++11-narrowing -Drestrict=__restrict";
                Self::Compiled(source, format!("{options} {language} -{level}"))
            }
            _ => Self::Translated(source, format!("{options} -{}", level.replace('-', " -"))),
        }
    }

    fn module(&self) -> Result<Vec<u8>, String> {
        match self {
            Self::Assembly(text) => Ok(translate::assemble(text)),
            Self::Translated(source, options) => translate::translate(source, options),
            Self::Compiled(source, options) => translate::compile(source, options),
            Self::Library(source) => translate::as_the_library(source),
            Self::Zig(source, mode) => translate::zig(source, mode),
            Self::Sycl(source, level) => translate::sycl(source, level),
        }
    }
}

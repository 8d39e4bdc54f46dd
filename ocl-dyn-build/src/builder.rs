//! What the bindings are to be made from.

use std::path::{Path, PathBuf};
use std::{env, fs};

use ocl_dyn::builders::{BuildOpt, ProgramBuilder};

use crate::read::Reader;
use crate::{Bindings, Error, Result, cargo, emit};

/// Describes one set of bindings.
///
/// ```no_run
/// ocl_dyn_build::Builder::new("kernels/blur.cl")
///     .file("kernels/sharpen.cl")
///     .name("filters")
///     .define("RADIUS", 4)
///     .include_dir("kernels/include")
///     .compile();
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is written until `compile` or `generate`"]
pub struct Builder {
    paths: Vec<PathBuf>,
    name: Option<String>,
    crate_name: String,
    /// All that the compiler is given but the file.
    pub(crate) options: ProgramBuilder<'static>,
    pub(crate) address_bits: Option<u32>,
    pub(crate) unchecked: Vec<String>,
}

impl Builder {
    /// Starts with a file of OpenCL C, a `.spv` module, or all the `.cl` files in a folder.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            paths: vec![path.into()],
            name: None,
            crate_name: "ocl_dyn".into(),
            options: ProgramBuilder::new(),
            address_bits: None,
            unchecked: Vec::new(),
        }
    }

    /// Adds another file or folder. Each file is compiled by itself, and a struct that several have
    /// is one Rust type.
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.paths.push(path.into());
        self
    }

    /// Names the bindings for `include_kernels!`. The default is the name of the first file or
    /// folder, without its extension.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Defines the macro `name` as exactly the number `value`.
    pub fn define(mut self, name: &str, value: impl Into<ocl_dyn::builders::Number>) -> Self {
        let _ = self.options.define(name, value);
        self
    }

    /// Defines the macro `name` as one line of OpenCL C, such as `float4`.
    pub fn define_text(mut self, name: &str, text: &str) -> Self {
        let _ = self.options.bo(BuildOpt::CmplrDefine { ident: name.into(), val: text.into() });
        self
    }

    /// Adds a folder for `#include` to search.
    pub fn include_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        let _ = self.options.include_dir(folder);
        self
    }

    /// Adds options as an OpenCL compiler takes them, such as `-cl-std=CL2.0` or `-Werror`. The
    /// standard is OpenCL C 1.2 otherwise.
    pub fn options(mut self, options: &str) -> Self {
        let _ = self.options.cmplr_opt(options);
        self
    }

    /// Compiles for devices whose addresses have 32 or 64 bits. The default is the width of the
    /// crate's target in a build script, and 64 elsewhere.
    pub fn address_bits(mut self, bits: u32) -> Self {
        self.address_bits = Some(bits);
        self
    }

    /// Gives `kernel` an `unsafe` method if it cannot be checked, which is an error otherwise.
    pub fn allow_unchecked(mut self, kernel: impl Into<String>) -> Self {
        self.unchecked.push(kernel.into());
        self
    }

    /// Names the dependency on `ocl-dyn`, if the crate has renamed it.
    pub fn crate_name(mut self, name: &str) -> Self {
        self.crate_name = name.replace('-', "_");
        self
    }

    /// Writes the bindings to `OUT_DIR`, and tells cargo which files they depend on. Errors and
    /// warnings are shown as cargo's own, and an error fails the build when the script ends.
    ///
    /// # Panics
    ///
    /// It is not called from a build script.
    pub fn compile(mut self) {
        let folder =
            env::var_os("OUT_DIR").expect("`compile` is for build scripts; use `generate`");
        let width = env::var("CARGO_CFG_TARGET_POINTER_WIDTH").ok();
        self.address_bits = self.address_bits.or(width.and_then(|it| it.parse().ok()));
        let written = self.generate().and_then(|bindings| {
            cargo::claim(bindings.name())?;
            bindings.write_to(folder).map(|_| bindings)
        });
        print!("{}", cargo::instructions(&written));
    }

    /// Makes the bindings, and writes nothing.
    pub fn generate(&self) -> Result<Bindings> {
        if let Some(bits) = self.address_bits.filter(|bits| ![32, 64].contains(bits)) {
            return Err(Error::Refused(format!("addresses have 32 or 64 bits, not {bits}")));
        }
        let (name, mut reader) = (self.checked_name()?, Reader::new(self));
        for path in &self.paths {
            files_of(path)?.iter().try_for_each(|file| reader.add(file))?;
        }
        let (interface, mut dependencies, warnings) = reader.finish()?;
        dependencies.extend(self.paths.iter().cloned());
        let rust = emit::rust(&interface, &name, &self.crate_name)?;
        let modules = interface.modules.into_iter().map(|module| module.bytes).collect();
        Ok(Bindings { name, rust, modules, dependencies: Vec::from_iter(dependencies), warnings })
    }

    fn checked_name(&self) -> Result<String> {
        let stem = || self.paths[0].file_stem().unwrap_or_default().to_string_lossy().into();
        let name: String = self.name.clone().unwrap_or_else(stem);
        if name.is_empty() || name.contains(|c: char| c.is_control() || "/\\:".contains(c)) {
            return Err(Error::Refused(format!(
                "{name:?} cannot name the files of the bindings; set `name`, or give `--name` to \
                 `ocl-dyn bind`"
            )));
        }
        Ok(name)
    }
}

/// `path`, or the `.cl` files in it, sorted.
fn files_of(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries = fs::read_dir(path).and_then(|all| all.map(|it| Ok(it?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(Error::io(path))?;
    // Editors and macOS keep hidden files of their own beside a source.
    let is_hidden = |it: &Path| it.file_name().is_some_and(|it| it.as_encoded_bytes()[0] == b'.');
    files.retain(|it| {
        it.extension().is_some_and(|it| it.eq_ignore_ascii_case("cl")) && !is_hidden(it)
    });
    files.sort();
    if files.is_empty() {
        Err(Error::in_file(path, "the folder has no `.cl` file"))
    } else {
        Ok(files)
    }
}

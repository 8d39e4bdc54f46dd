//! Compiling a builder's OpenCL C to SPIR-V, with a clang that is on the machine.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ocl_dyn_spirv::Clang;

use super::build::Build;
use super::source::Resolved;
use super::{BuildOpt, ProgramBuilder};
use crate::Result;
use crate::core::{self, CompilerOptions};

impl ProgramBuilder<'_> {
    /// Compiles the OpenCL C to SPIR-V with clang, as a [`checked`](Self::checked) build does. This
    /// needs no driver, and the module can be given to `il` where there is no clang.
    ///
    /// The module is for devices whose addresses are as wide as this program's. The source sees every extension as offered.
    pub fn to_spirv(&self) -> Result<Vec<u8>> {
        self.with_clang(|clang, text, arguments, _| clang.compile(text, arguments, usize::BITS))
    }

    /// Gives `compile` the whole text, clang's arguments, and the files that the text was made from.
    /// This is for `ocl-dyn-build`.
    #[doc(hidden)]
    pub fn with_clang<T>(
        &self,
        compile: impl Fn(&Clang, &str, &[OsString], &[PathBuf]) -> ocl_dyn_spirv::Result<T>,
    ) -> Result<T> {
        self.recipe.options.iter().try_for_each(BuildOpt::check)?;
        self.recipe.with_text(|options, _, resolved| {
            let arguments =
                with_options(vec!["-D__OPENCL_VERSION__=300".into()], resolved, options);
            Ok(compile(clang()?, &resolved.text, &arguments, &resolved.files)?)
        })
    }
}

impl Build<'_> {
    /// Compiles `resolved` as the devices' own compilers would take it, and builds the module.
    pub(super) fn compile_checked(
        &self,
        resolved: &Resolved,
        options: &CompilerOptions,
    ) -> Result<core::Program> {
        let (major, minor) = self.context.effective_version().to_raw();
        let offered = super::il::offered(&self.devices)?;
        let offered: String = offered.into_iter().map(|name| format!(",+{name}")).collect();
        let arguments = vec![
            format!("-D__OPENCL_VERSION__={}", major * 100 + minor * 10).into(),
            "-Xclang".into(),
            format!("-cl-ext=-all{offered}").into(),
        ];
        let bits = self.devices.first().map_or(Ok(64), |device| device.address_bits())?;
        let arguments = with_options(arguments, resolved, options);
        let module = clang()?.compile(&resolved.text, &arguments, bits)?;
        self.compile_il(&[module.into()], &options.for_checked_kernels())
    }
}

fn clang() -> Result<&'static Clang> {
    static FOUND: OnceLock<Clang> = OnceLock::new();
    match FOUND.get() {
        Some(clang) => Ok(clang),
        None => Ok(Clang::find().map(|clang| FOUND.get_or_init(|| clang))?),
    }
}

/// `arguments`, followed by what the program's options mean to clang.
fn with_options(
    mut arguments: Vec<OsString>,
    resolved: &Resolved,
    options: &CompilerOptions,
) -> Vec<OsString> {
    arguments.extend(options.for_source().map(OsString::from));
    arguments.extend(options.macros().map(|(name, definition)| {
        let Some(text) = definition else { return format!("-U{name}").into() };
        let parameters = text.find(')').filter(|_| text.starts_with('(')).map_or(0, |at| at + 1);
        let (parameters, value) = text.split_at(parameters);
        OsString::from(format!("-D{name}{parameters}={}", value.trim_start()))
    }));
    for folder in resolved.folders.iter().filter(|_| resolved.needs_files) {
        arguments.extend(["-I".into(), Path::new(".").join(folder).into()]);
    }
    arguments
}

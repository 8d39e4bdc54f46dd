//! Compiling a builder's OpenCL C to SPIR-V, with a clang that is on the machine.

use std::ffi::OsString;
use std::path::Path;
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
    /// The module is for devices with 64-bit addresses. The source sees every extension as offered.
    pub fn to_spirv(&self) -> Result<Vec<u8>> {
        self.recipe.options.iter().try_for_each(BuildOpt::check)?;
        self.recipe.with_text(|options, _, resolved| {
            compile(resolved, options, vec!["-D__OPENCL_VERSION__=300".into()], 64)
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
        let module = compile(resolved, options, arguments, bits)?;
        self.compile_il(&[module.into()], &options.for_checked_kernels())
    }
}

fn compile(
    resolved: &Resolved,
    options: &CompilerOptions,
    mut arguments: Vec<OsString>,
    address_bits: u32,
) -> Result<Vec<u8>> {
    static FOUND: OnceLock<Clang> = OnceLock::new();
    let clang = match FOUND.get() {
        Some(clang) => clang,
        None => Clang::find().map(|clang| FOUND.get_or_init(|| clang))?,
    };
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
    Ok(clang.compile(&resolved.text, &arguments, address_bits)?)
}

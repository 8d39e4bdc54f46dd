//! Building programs in one call, and more methods of the builders of programs and kernels.

use std::ffi::CString;
use std::path::PathBuf;

use crate::kernel::KernelBuilder;
use crate::program::ProgramBuilder;
use crate::{Context, Device, Error, Program, Result, core};

/// For code written for `ocl`.
impl Program {
    /// Builds pieces of OpenCL C for `devices`, or for all those of the context.
    pub fn with_source(
        context: &core::Context,
        src_strings: &[CString],
        devices: Option<&[Device]>,
        cmplr_opts: &CString,
    ) -> Result<Program> {
        let text: Vec<u8> =
            src_strings.iter().flat_map(|string| string.to_bytes()).copied().collect();
        Self::builder().src_bytes(text).build_with(context, devices, cmplr_opts)
    }

    /// Builds from one driver binary for each device.
    ///
    /// # Safety
    /// As for [`ProgramBuilder::binaries`].
    pub unsafe fn with_binary(
        context: &core::Context,
        devices: &[Device],
        binaries: &[&[u8]],
        cmplr_opts: &CString,
    ) -> Result<Program> {
        let mut builder = Self::builder();
        // SAFETY: the caller makes the same promise.
        unsafe { builder.binaries(binaries) }.build_with(context, Some(devices), cmplr_opts)
    }

    /// Builds a SPIR-V module for `devices`, or for all those of the context.
    #[cfg(feature = "opencl_version_2_1")]
    pub fn with_il(
        il: &[u8],
        devices: Option<&[Device]>,
        cmplr_opts: &CString,
        context: &core::Context,
    ) -> Result<Program> {
        Self::builder().il(il).build_with(context, devices, cmplr_opts)
    }
}

/// For code written for `ocl`.
impl ProgramBuilder<'_> {
    /// The same as [`src`](Self::src).
    pub fn source<S: Into<String>>(&mut self, src: S) -> &mut Self {
        self.src(src)
    }

    /// The same as [`src_file`](Self::src_file).
    pub fn source_file<P: Into<PathBuf>>(&mut self, file_path: P) -> &mut Self {
        self.src_file(file_path)
    }

    /// The compiler options so far, as one string.
    pub fn get_compiler_options(&self) -> Result<CString> {
        Ok(CString::new(self.options_text()?)?)
    }

    /// The OpenCL C so far, files included, as the driver will get it.
    pub fn get_src_strings(&self) -> Result<Vec<CString>> {
        Ok(vec![CString::new(self.source_text()?)?])
    }

    fn build_with(
        &mut self,
        context: &core::Context,
        devices: Option<&[Device]>,
        options: &CString,
    ) -> Result<Program> {
        if let Some(devices) = devices {
            self.devices(devices);
        }
        let options =
            options.to_str().map_err(|error| Error::invalid("compiler options", error))?;
        self.cmplr_opt(options).build(&Context::from(context.clone()))
    }
}

/// For code written for `ocl`.
impl KernelBuilder<'_> {
    /// Does nothing: a kernel always keeps its arguments alive.
    ///
    /// # Safety
    /// None is needed. The signature is that of `ocl`.
    pub unsafe fn disable_mem_arg_retention(&mut self) -> &mut Self {
        self
    }
}

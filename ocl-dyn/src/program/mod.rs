//! Programs: their builder, saved binaries and the cache.

mod build;
mod build_opt;
mod builder;
mod cache;
mod container;
mod future;
#[cfg(feature = "opencl_version_2_1")]
mod il;
mod includes;
mod source;

use std::ffi::CString;
use std::fmt;

pub use build_opt::BuildOpt;
pub use builder::ProgramBuilder;
pub use container::ProgramContainer;
pub use future::BuildFuture;
#[cfg(feature = "opencl_version_2_1")]
pub use il::SpecValue;

use crate::core::{self, ProgramBuildInfo, ProgramBuildInfoResult, ProgramInfo};
pub use crate::core::{IlRoute, KernelSignature, Param, ParamKind};
use crate::ffi::cl_program;
use crate::platform::wraps_core;
use crate::{Context, Device, Result};

/// Kernels built for some devices of a context. Clones share the program.
///
/// It dereferences to [`core::Program`], which has the queries, the kernels' signatures and the raw
/// handle.
///
/// ```
/// use ocl_dyn::{Context, Program};
///
/// let context = Context::builder().build()?;
/// let program = Program::builder()
///     .src("kernel void scale(global float *values) { values[get_global_id(0)] *= FACTOR; }")
///     .cmplr_def("FACTOR", 3)
///     .build(&context)?;
/// assert_eq!(program.binaries()?.len(), context.devices().len());
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program(core::Program);

wraps_core!(Program(core::Program));

impl Program {
    /// Starts describing a program.
    pub fn builder<'b>() -> ProgramBuilder<'b> {
        ProgramBuilder::new()
    }

    /// Builds pieces of OpenCL C for `devices`, or for all those of the context.
    pub fn with_source(
        context: &core::Context,
        src_strings: &[CString],
        devices: Option<&[Device]>,
        cmplr_opts: &CString,
    ) -> Result<Program> {
        let text: Vec<u8> =
            src_strings.iter().flat_map(|string| string.to_bytes()).copied().collect();
        Self::builder().src(source::decode(&text)).build_with(context, devices, cmplr_opts)
    }

    /// Builds from one driver binary for each device. See [`ProgramBuilder::binaries`] for what is
    /// trusted.
    pub fn with_binary(
        context: &core::Context,
        devices: &[Device],
        binaries: &[&[u8]],
        cmplr_opts: &CString,
    ) -> Result<Program> {
        Self::builder().binaries(binaries).build_with(context, Some(devices), cmplr_opts)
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

    /// Shares a program that other code made, by adding a reference to it.
    ///
    /// # Safety
    /// `raw` is null or a live program, which is not built or compiled again while the result
    /// lives.
    pub unsafe fn from_raw(raw: cl_program) -> Result<Program> {
        // SAFETY: the caller makes the same promise.
        Ok(Self(unsafe { core::Program::from_raw_copied_ptr(raw) }?))
    }

    /// Asks about the program's build for `device`.
    pub fn build_info(
        &self,
        device: Device,
        info_kind: ProgramBuildInfo,
    ) -> core::Result<ProgramBuildInfoResult> {
        self.0.build_info(*device, info_kind)
    }

    /// The compiler's messages for `device`, such as warnings.
    pub fn build_log(&self, device: Device) -> Result<String> {
        Ok(self.0.build_log(*device)?)
    }

    /// The driver's binary for each device that the program is built for.
    ///
    /// To keep a program in a file, prefer [`to_container`](Self::to_container).
    pub fn binaries(&self) -> Result<Vec<(Device, Vec<u8>)>> {
        Ok(self.0.binaries()?.into_iter().map(|(device, binary)| (device.into(), binary)).collect())
    }
}

impl ProgramBuilder<'_> {
    fn build_with(
        &mut self,
        context: &core::Context,
        devices: Option<&[Device]>,
        options: &CString,
    ) -> Result<Program> {
        if let Some(devices) = devices {
            self.devices(devices);
        }
        self.cmplr_opt(source::decode(options.to_bytes())).build(&Context::from(context.clone()))
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Program");
        // Asking for binaries, or only their sizes, makes some drivers generate code.
        for info in [
            ProgramInfo::Context,
            ProgramInfo::Devices,
            ProgramInfo::KernelNames,
            ProgramInfo::Source,
        ] {
            match self.info(info) {
                Ok(answer) => fields.field(&format!("{info:?}"), &answer),
                Err(error) => fields.field(&format!("{info:?}"), &format_args!("<{error}>")),
            };
        }
        fields.finish()
    }
}

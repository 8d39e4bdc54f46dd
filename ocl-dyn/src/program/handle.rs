//! A program.

use std::fmt;

use super::ProgramBuilder;
use crate::core::{self, ProgramBuildInfo, ProgramBuildInfoResult, ProgramInfo};
use crate::ffi::cl_program;
use crate::wrapper::{forward, show_fields, wraps_core};
use crate::{Context, Device, Kernel, Result};

/// Kernels built for some devices of a context. Clones share the program.
///
/// It dereferences to [`core::Program`], which has the kernels' signatures and the raw handle.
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

    /// Shares a program that other code made, by adding a reference to it.
    ///
    /// # Safety
    /// `raw` is null or a live program, which is not built or compiled again while the result
    /// lives.
    pub unsafe fn retain_raw(raw: cl_program) -> Result<Program> {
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

    forward! {
        /// The compiler's messages for `device`, such as warnings.
        fn build_log(&self, device: Device) -> String;
        /// How the build for `device` ended.
        fn build_status(&self, device: Device) -> core::ProgramBuildStatus;
        /// The options that the driver was given for `device`.
        fn build_options(&self, device: Device) -> String;
        /// Whether it is an executable, a compiled object or a library. Needs OpenCL 1.2.
        fn binary_type(&self, device: Device) -> core::ProgramBinaryType;
        /// The bytes that its program-scope variables take on `device`. Needs OpenCL 2.0.
        fn global_variable_total_size(&self, device: Device) -> usize;
        /// The OpenCL C that the driver was given. It may be empty for SPIR-V and for binaries.
        fn source(&self) -> String;
        /// The names of its kernels.
        fn kernel_names(&self) -> Vec<String>;
    }

    /// The context that it belongs to.
    pub fn context(&self) -> Context {
        self.as_core().context().clone().into()
    }

    /// Each of its kernels, with no argument, queue or size set.
    pub fn kernels(&self) -> Result<Vec<Kernel>> {
        Ok(core::Kernel::all_in(self)?.into_iter().map(Kernel::from).collect())
    }

    /// The driver's binary for each device that the program is built for.
    ///
    /// To keep a program in a file, prefer [`to_container`](Self::to_container).
    pub fn binaries(&self) -> Result<Vec<(Device, Vec<u8>)>> {
        Ok(self.0.binaries()?.into_iter().map(|(device, binary)| (device.into(), binary)).collect())
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use ProgramInfo::{Context, Devices, KernelNames, Source};
        // Asking for binaries, or only their sizes, makes some drivers generate code.
        show_fields(f, "Program", &[Context, Devices, Source, KernelNames], |it| Ok(self.info(it)?))
    }
}

//! The queries of a program and of its builds.

use super::{Program, is_probe, log};
use crate::base::{OpenclVersion, ProgramBinaryType, ProgramBuildStatus, Result, ffi};
use crate::compute::Kernel;
use crate::device::info::{Fault, Query, info_table, optional_text};
use crate::device::quirks::driver::global_variable_size;
use crate::device::reported::versions_of;
use crate::device::{Context, DeviceId};

versions_of!(Program: program => program.devices()?, program.context());

info_table! {
    /// What can be asked about a program.
    ProgramInfo => ProgramInfoResult;
    Program::info() = |program| clGetProgramInfo(program.as_ptr()), gate program.context();

    /// The driver's count of references, which is of use only in finding leaks.
    ReferenceCount(u32) = CL_PROGRAM_REFERENCE_COUNT;
    /// The context that the program belongs to.
    Context(Context) = CL_PROGRAM_CONTEXT, with |program, _| Ok(program.context().clone());
    /// How many devices the program is associated with.
    NumDevices(u32) = CL_PROGRAM_NUM_DEVICES;
    /// The devices that the program is associated with. It may be built for only some of them.
    Devices(Vec<DeviceId>) = CL_PROGRAM_DEVICES, fn devices;
    /// The OpenCL C that the driver was given. It may be empty for SPIR-V and for binaries.
    Source(String) = CL_PROGRAM_SOURCE, fn source, with |_, query| optional_text(query);
    /// The size of each device's binary in bytes, and 0 where there is none.
    BinarySizes(Vec<usize>) = CL_PROGRAM_BINARY_SIZES, fn binary_sizes,
        with |program, _| Ok(program.all_binary_sizes()?);
    /// Each device's binary, and an empty one where there is none.
    Binaries(Vec<Vec<u8>>) = CL_PROGRAM_BINARIES,
        with |program, _| Ok(program.all_binaries()?);
    /// How many kernels the program has.
    NumKernels(usize) = CL_PROGRAM_NUM_KERNELS, since V1_2,
        with |program, _| Ok(program.kernel_names()?.len());
    /// The names of the kernels, separated by semicolons.
    KernelNames(String) = CL_PROGRAM_KERNEL_NAMES, since V1_2, with names;
    /// The intermediate language that the driver was given, if any.
    Il(Vec<u8>) = CL_PROGRAM_IL, fn il, since V2_1 or "cl_khr_il_program",
        with |_, query| Ok(query.bytes()?);
    /// Whether program-scope variables have constructors.
    ScopeGlobalCtorsPresent(bool) = CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, since V2_2;
    /// Whether program-scope variables have destructors.
    ScopeGlobalDtorsPresent(bool) = CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, since V2_2;
}

info_table! {
    /// What can be asked about a program's build for one device.
    ProgramBuildInfo => ProgramBuildInfoResult;
    Program::build_info(device: DeviceId) = |program|
        clGetProgramBuildInfo(program.on(device)?, device.as_ptr()), gate device;

    /// How the build ended.
    BuildStatus(ProgramBuildStatus) = CL_PROGRAM_BUILD_STATUS, fn build_status;
    /// The options that the driver was given.
    BuildOptions(String) = CL_PROGRAM_BUILD_OPTIONS, fn build_options,
        with |_, query| optional_text(query);
    /// The compiler's messages.
    BuildLog(String) = CL_PROGRAM_BUILD_LOG, fn build_log,
        with |program, query| Ok(log::readable(program, &query.bytes()?));
    /// Whether the build made an executable, a compiled object or a library.
    BinaryType(ProgramBinaryType) = CL_PROGRAM_BINARY_TYPE, fn binary_type, since V1_2;
    /// The bytes of storage that program-scope variables in global memory take.
    GlobalVariableTotalSize(usize) = CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE,
        fn global_variable_total_size, since V2_0,
        with |program, query| global_variable_size(program.context(), query);
}

fn names(program: &Program, query: &Query<'_>) -> std::result::Result<String, Fault> {
    program.require_executable("clGetProgramInfo")?;
    match program.declared_names() {
        Some(names) => Ok(names.join(";")),
        None => {
            let names = optional_text(query)?;
            Ok(names.split(';').filter(|name| !is_probe(name)).collect::<Vec<_>>().join(";"))
        }
    }
}

impl Program {
    /// The names of the program's kernels, on every version of OpenCL.
    pub fn kernel_names(&self) -> Result<Vec<String>> {
        if let Some(names) = self.declared_names() {
            return Ok(names);
        }
        if self.context().effective_version() < OpenclVersion::V1_2 {
            return Ok(Kernel::all_in(self)?.iter().map(|it| it.function_name().into()).collect());
        }
        let names = self.info(ProgramInfo::KernelNames)?.to_string();
        let in_source =
            |name| crate::device::quirks::programs::name_in_source(self.context().driver(), name);
        Ok(names.split(';').filter(|name| !name.is_empty()).map(in_source).collect())
    }

    fn declared_names(&self) -> Option<Vec<String>> {
        Some(self.declared_kernels()?.keys().cloned().collect())
    }

    /// The program's handle, if `device` is in its context. Some drivers do not check.
    fn on(&self, device: DeviceId) -> Result<ffi::cl_program> {
        super::DeviceList::new("clGetProgramBuildInfo", self.context(), &[device])?;
        Ok(self.as_ptr())
    }
}

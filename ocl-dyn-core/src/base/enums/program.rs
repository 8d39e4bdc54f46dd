//! Codes of programs and kernel parameters.

use crate::base::ffi::*;

code_enums! {
    /// The state of the last build for one device.
    pub enum ProgramBuildStatus: i32 {
        Success = CL_BUILD_SUCCESS,
        None = CL_BUILD_NONE,
        Error = CL_BUILD_ERROR,
        InProgress = CL_BUILD_IN_PROGRESS,
    }

    /// The address space of a kernel parameter.
    pub enum KernelArgAddressQualifier: u32 {
        Global = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        Local = CL_KERNEL_ARG_ADDRESS_LOCAL,
        Constant = CL_KERNEL_ARG_ADDRESS_CONSTANT,
        Private = CL_KERNEL_ARG_ADDRESS_PRIVATE,
    }

    /// The access qualifier of an image or pipe parameter.
    pub enum KernelArgAccessQualifier: u32 {
        ReadOnly = CL_KERNEL_ARG_ACCESS_READ_ONLY,
        WriteOnly = CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
        ReadWrite = CL_KERNEL_ARG_ACCESS_READ_WRITE,
        None = CL_KERNEL_ARG_ACCESS_NONE,
    }
}

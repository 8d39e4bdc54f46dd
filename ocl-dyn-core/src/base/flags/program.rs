//! Flags that describe programs and kernel parameters.

use crate::base::ffi::*;

flag_sets! {
    /// What kind of binary a program holds.
    pub struct ProgramBinaryType: u32, default ProgramBinaryType::empty() {
        NONE = CL_PROGRAM_BINARY_TYPE_NONE as PROGRAM_BINARY_TYPE_NONE;
        COMPILED_OBJECT = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT as PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
        LIBRARY = CL_PROGRAM_BINARY_TYPE_LIBRARY as PROGRAM_BINARY_TYPE_LIBRARY;
        EXECUTABLE = CL_PROGRAM_BINARY_TYPE_EXECUTABLE as PROGRAM_BINARY_TYPE_EXECUTABLE;
    }

    /// The qualifiers of a kernel parameter.
    pub struct KernelArgTypeQualifier: u64, default KernelArgTypeQualifier::empty() {
        NONE = CL_KERNEL_ARG_TYPE_NONE as KERNEL_ARG_TYPE_NONE;
        CONST = CL_KERNEL_ARG_TYPE_CONST as KERNEL_ARG_TYPE_CONST;
        RESTRICT = CL_KERNEL_ARG_TYPE_RESTRICT as KERNEL_ARG_TYPE_RESTRICT;
        VOLATILE = CL_KERNEL_ARG_TYPE_VOLATILE as KERNEL_ARG_TYPE_VOLATILE;
        PIPE = CL_KERNEL_ARG_TYPE_PIPE as KERNEL_ARG_TYPE_PIPE;
    }
}

//! The queries of a kernel.

use super::Kernel;
use crate::base::{KernelArgAccessQualifier, KernelArgAddressQualifier, KernelArgTypeQualifier};
use crate::compute::Program;
use crate::device::info::{info_table, optional_text};
use crate::device::reported::versions_of;
use crate::device::{Context, DeviceId};

versions_of!(Kernel: kernel => kernel.devices()?, kernel.context());

info_table! {
    /// What can be asked about a kernel.
    KernelInfo => KernelInfoResult;
    Kernel::info() = |kernel| clGetKernelInfo(kernel.raw()), gate kernel.context();

    /// The name that its source or SPIR-V module gives it.
    FunctionName(String) = CL_KERNEL_FUNCTION_NAME,
        with |kernel, _| Ok(kernel.function_name().to_owned());
    /// How many parameters it has.
    NumArgs(u32) = CL_KERNEL_NUM_ARGS, fn num_args, with |kernel, query| match &kernel.0.checks {
        Some(checks) => Ok(checks.params.len() as u32),
        None => Ok(u32::from_ne_bytes(query.array()?)),
    };
    /// The driver's count of references. A kernel and its clones together hold one.
    ReferenceCount(u32) = CL_KERNEL_REFERENCE_COUNT, fn reference_count;
    /// Its context.
    Context(Context) = CL_KERNEL_CONTEXT, with |kernel, _| Ok(kernel.context().clone());
    /// Its program.
    Program(Program) = CL_KERNEL_PROGRAM, with |kernel, _| Ok(kernel.program()?);
    /// The attributes in its declaration.
    Attributes(String) = CL_KERNEL_ATTRIBUTES, fn attributes, since V1_2,
        with |_, query| optional_text(query);
}

info_table! {
    /// What the driver can be asked about one parameter. [`Kernel::signature`] knows more often.
    KernelArgInfo => KernelArgInfoResult;
    Kernel::arg_info(index: u32) = |kernel| clGetKernelArgInfo(kernel.raw(), index),
        gate kernel.context();

    /// Its address space.
    AddressQualifier(KernelArgAddressQualifier) = CL_KERNEL_ARG_ADDRESS_QUALIFIER, since V1_2;
    /// Whether an image or pipe is read or written.
    AccessQualifier(KernelArgAccessQualifier) = CL_KERNEL_ARG_ACCESS_QUALIFIER, since V1_2;
    /// Its type, without qualifiers.
    TypeName(String) = CL_KERNEL_ARG_TYPE_NAME, since V1_2;
    /// Whether it is `const`, `restrict`, `volatile` or a pipe.
    TypeQualifier(KernelArgTypeQualifier) = CL_KERNEL_ARG_TYPE_QUALIFIER, since V1_2;
    /// Its name.
    Name(String) = CL_KERNEL_ARG_NAME, since V1_2;
}

info_table! {
    /// What can be asked about a kernel on one device.
    KernelWorkGroupInfo => KernelWorkGroupInfoResult {
        /// The driver has no answer for this device.
        Unavailable(crate::base::Status) = "unavailable on this device",
        /// Only a built-in kernel, or one on a custom device, has a largest global size.
        CustomBuiltinOnly = "only for built-in kernels and custom devices",
    };
    Kernel::work_group_info(device: DeviceId) = |kernel|
        clGetKernelWorkGroupInfo(kernel.raw(), kernel.own_device(device)?), gate device;

    /// The most work-items in one of its work-groups.
    WorkGroupSize(usize) = CL_KERNEL_WORK_GROUP_SIZE, fn max_work_group_size;
    /// Its `reqd_work_group_size`, or zeros.
    CompileWorkGroupSize([usize; 3]) = CL_KERNEL_COMPILE_WORK_GROUP_SIZE, fn compile_work_group_size;
    /// The bytes of local memory that a work-group uses, with the arguments that the driver has.
    LocalMemSize(u64) = CL_KERNEL_LOCAL_MEM_SIZE, fn local_mem_size;
    /// The number that work-group sizes are best a multiple of.
    PreferredWorkGroupSizeMultiple(usize) = CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
        fn preferred_work_group_size_multiple, since V1_1;
    /// The bytes of private memory that a work-item uses at least.
    PrivateMemSize(u64) = CL_KERNEL_PRIVATE_MEM_SIZE, fn private_mem_size, since V1_1;
    /// The largest global size of a built-in kernel, or on a custom device.
    GlobalWorkSize([usize; 3]) = CL_KERNEL_GLOBAL_WORK_SIZE, since V1_2;
}

impl Kernel {
    /// The raw handle of `device`, if it is one of this kernel's context.
    pub(super) fn own_device(
        &self,
        device: DeviceId,
    ) -> crate::base::Result<crate::base::ffi::cl_device_id> {
        if self.context().device_ids().contains(&device) {
            return Ok(device.as_ptr());
        }
        let problem = format!("the device {:?} is not in its context", device.name()?);
        Err(crate::base::Error::invalid(format!("the kernel `{}`", self.function_name()), problem))
    }
}

//! The queries of a kernel.

use std::fmt;

use super::Kernel;
use crate::core::{
    self, KernelArgInfo, KernelArgInfoResult, KernelInfo, KernelInfoResult, KernelWorkGroupInfo,
    KernelWorkGroupInfoResult,
};
use crate::wrapper::{forward, show_fields};
use crate::{Device, Result, SpatialDims};

/// Queries.
impl Kernel {
    forward! {
        /// The most work-items in one of its work-groups on `device`.
        fn max_work_group_size(&self, device: Device) -> usize;
        /// The number that its work-group sizes are best a multiple of.
        fn preferred_work_group_size_multiple(&self, device: Device) -> usize;
        /// Its `reqd_work_group_size`, or zeros.
        fn compile_work_group_size(&self, device: Device) -> [usize; 3];
        /// The bytes of local memory that a work-group uses, with the arguments that the driver has.
        fn local_mem_size(&self, device: Device) -> u64;
        /// The bytes of private memory that a work-item uses at least.
        fn private_mem_size(&self, device: Device) -> u64;
        /// The most work-items in a sub-group, when work-groups are of the size `local`.
        fn max_sub_group_size(&self, device: Device, local: &[usize]) -> usize;
        /// How many sub-groups a work-group of the size `local` has.
        fn sub_group_count(&self, device: Device, local: &[usize]) -> usize;
        /// A local size that gives `count` sub-groups, if there is one. Needs OpenCL 2.1.
        fn local_size_for_sub_groups(&self, device: Device, count: usize) -> Option<[usize; 3]>;
        /// The most sub-groups in a work-group. Needs OpenCL 2.1.
        fn max_sub_groups(&self, device: Device) -> usize;
        /// The number of sub-groups that the kernel requires, or 0. Needs OpenCL 2.1.
        fn compile_sub_groups(&self, device: Device) -> usize;
    }

    /// The local size that the driver would choose for the default queue and sizes.
    ///
    /// A driver tells from OpenCL 3.1 on, or with `cl_khr_suggested_local_work_size`. Elsewhere
    /// this is a size that divides the global size and that the kernel and the device allow.
    pub fn suggested_local_work_size(&self) -> Result<SpatialDims> {
        let queue = self.default_queue().ok_or_else(|| self.no_queue())?;
        let sizes = self.as_core().suggested_local_size(queue, &self.cmd().range()?)?;
        let [x, y, z] = [0, 1, 2]
            .map(|axis| (axis < self.sizes.global.dim_count()).then_some(sizes[axis as usize]));
        SpatialDims::new(x, y, z)
    }

    /// The name that its source or SPIR-V module gives it.
    pub fn name(&self) -> Result<String> {
        Ok(self.function_name().to_owned())
    }

    /// How many parameters it has.
    pub fn num_args(&self) -> Result<u32> {
        Ok(self.arg_count as u32)
    }

    /// Asks the driver one query.
    pub fn info(&self, info: KernelInfo) -> Result<KernelInfoResult> {
        Ok(self.as_core().info(info)?)
    }

    /// Asks the driver about the kernel on one device.
    pub fn wg_info(
        &self,
        device: Device,
        info: KernelWorkGroupInfo,
    ) -> Result<KernelWorkGroupInfoResult> {
        self.as_core().work_group_info(device.into(), info).or_else(|error| {
            match (error.api_status(), info) {
                (Some(core::Status::CL_INVALID_VALUE), KernelWorkGroupInfo::GlobalWorkSize) => {
                    Ok(KernelWorkGroupInfoResult::CustomBuiltinOnly)
                }
                (Some(status @ core::Status::CL_INVALID_DEVICE), _) => {
                    Ok(KernelWorkGroupInfoResult::Unavailable(status))
                }
                _ => Err(error.into()),
            }
        })
    }

    /// Asks the driver about one parameter.
    pub fn arg_info(&self, index: u32, info: KernelArgInfo) -> Result<KernelArgInfoResult> {
        Ok(self.as_core().arg_info(index, info)?)
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show_fields(f, "Kernel", KernelInfo::ALL, |it| self.info(it))
    }
}

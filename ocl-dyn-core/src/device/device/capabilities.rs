//! What a device can do, as questions that never fail.

use super::DeviceId;
use crate::base::ffi::Function;
use crate::base::{DeviceSvmCapabilities, NumericVersion, OpenclVersion};

/// Each answer takes in the library, the [version in effect](Self::effective_version) and the
/// device. A device that lacks the query, or fails it, lacks the capability.
impl DeviceId {
    /// Whether it has images and samplers.
    pub fn supports_images(&self) -> bool {
        self.image_support().unwrap_or(false)
    }

    /// Whether kernels can compute with `half`.
    pub fn supports_fp16(&self) -> bool {
        self.has_extension("cl_khr_fp16")
    }

    /// Whether kernels can compute with `double`.
    pub fn supports_fp64(&self) -> bool {
        self.has_extension("cl_khr_fp64")
            || self.double_fp_config().is_ok_and(|config| !config.is_empty())
    }

    /// Whether it has shared virtual memory, coarse-grained at least.
    /// [`supports_svm_kind`](Self::supports_svm_kind) asks about the other kinds.
    pub fn supports_svm(&self) -> bool {
        self.has_svm(DeviceSvmCapabilities::COARSE_GRAIN_BUFFER).unwrap_or(false)
    }

    /// Whether it has Intel's unified shared memory, which builds on OpenCL 2.0.
    pub(crate) fn supports_usm(&self) -> bool {
        self.effective_version() >= OpenclVersion::V2_0
            && self.supports(Function::clMemBlockingFreeINTEL)
    }

    /// Whether it has pipes.
    pub fn supports_pipes(&self) -> bool {
        self.has_pipes().unwrap_or(false)
    }

    /// Whether the driver itself takes an intermediate language.
    pub fn supports_il(&self) -> bool {
        self.has_il().unwrap_or(false)
    }

    /// The versions of SPIR-V that the driver itself takes, lowest first.
    pub fn spirv_versions(&self) -> Vec<NumericVersion> {
        self.try_spirv_versions().unwrap_or_default()
    }

    /// Whether it has sub-groups, and the queries about them.
    pub fn supports_sub_groups(&self) -> bool {
        self.has_sub_groups().unwrap_or(false)
    }

    /// Whether a launch's local size need not divide its global size, in a program built for
    /// OpenCL C 2.0 or later.
    pub fn supports_non_uniform_work_groups(&self) -> bool {
        self.has_non_uniform_work_groups().unwrap_or(false)
    }

    /// Whether a queue may run commands out of order.
    pub fn supports_out_of_order_queues(&self) -> bool {
        self.has_out_of_order_queues().unwrap_or(false)
    }

    /// Whether it has queues on the device, through which kernels launch kernels.
    pub fn supports_on_device_queues(&self) -> bool {
        self.has_on_device_queues().unwrap_or(false)
    }

    /// Whether it can be split into sub-devices.
    pub fn supports_partitioning(&self) -> bool {
        self.supports(Function::clCreateSubDevices)
            && self.partition_max_sub_devices().is_ok_and(|count| count > 0)
            && self.partition_properties().is_ok_and(|schemes| !schemes.is_empty())
    }

    /// Whether its timer can be read together with the host's.
    pub fn supports_timers(&self) -> bool {
        self.has_timers().unwrap_or(false)
    }

    /// Whether it can compile and link programs as separate steps.
    pub fn supports_linking(&self) -> bool {
        self.has_linker().unwrap_or(false)
    }
}

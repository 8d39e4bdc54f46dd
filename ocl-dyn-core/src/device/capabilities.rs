//! What a device can do, as questions that never fail.

use super::{DeviceId, DeviceInfo};
use crate::ffi::Function;
use crate::version::leading_numbers;
use crate::{CommandQueueProperties, DeviceSvmCapabilities, NumericVersion, OpenclVersion};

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
            || self
                .double_fp_config()
                .is_ok_and(|config| !config.is_empty())
    }

    /// Whether it has shared virtual memory, coarse-grained at least.
    pub fn supports_svm(&self) -> bool {
        self.has_svm(DeviceSvmCapabilities::COARSE_GRAIN_BUFFER)
    }

    /// Whether it has fine-grained buffers of shared virtual memory.
    pub fn supports_fine_grained_svm(&self) -> bool {
        self.has_svm(DeviceSvmCapabilities::FINE_GRAIN_BUFFER)
    }

    fn has_svm(&self, kind: DeviceSvmCapabilities) -> bool {
        self.supports(Function::clSVMAlloc)
            && self
                .svm_capabilities()
                .is_ok_and(|kinds| kinds.contains(kind))
    }

    /// Whether it has Intel's unified shared memory, which builds on OpenCL 2.0.
    pub fn supports_usm(&self) -> bool {
        self.effective_version() >= OpenclVersion::V2_0
            && self.supports(Function::clMemBlockingFreeINTEL)
    }

    /// Whether it has pipes.
    pub fn supports_pipes(&self) -> bool {
        self.supports(Function::clCreatePipe)
            && if self.effective_version() >= OpenclVersion::V3_0 {
                self.pipe_support().unwrap_or(false)
            } else {
                self.max_pipe_args().is_ok_and(|count| count > 0)
            }
    }

    /// Whether the driver itself takes an intermediate language.
    pub fn supports_il(&self) -> bool {
        !self.usable_ils().trim().is_empty()
    }

    /// The versions of SPIR-V that the driver itself takes, lowest first.
    pub fn spirv_versions(&self) -> Vec<NumericVersion> {
        let mut versions: Vec<_> = self
            .usable_ils()
            .split_whitespace()
            .filter_map(|il| leading_numbers(il.strip_prefix("SPIR-V_")?))
            .map(|[major, minor]| NumericVersion::new(major, minor, 0))
            .collect();
        versions.sort();
        versions
    }

    fn usable_ils(&self) -> String {
        let has_entry_point = self.supports(Function::clCreateProgramWithIL)
            || (self.effective_version() >= OpenclVersion::V1_2
                && self.supports(Function::clCreateProgramWithILKHR));
        has_entry_point
            .then(|| self.il_version().ok())
            .flatten()
            .unwrap_or_default()
    }

    /// Whether it has sub-groups, and the queries about them.
    pub fn supports_sub_groups(&self) -> bool {
        if self.supports(Function::clGetKernelSubGroupInfo) {
            return self.max_num_sub_groups().is_ok_and(|count| count > 0);
        }
        self.effective_version() >= OpenclVersion::V2_0
            && self.supports(Function::clGetKernelSubGroupInfoKHR)
    }

    /// Whether a launch's local size need not divide its global size, in a program built for
    /// OpenCL C 2.0 or later.
    pub fn supports_non_uniform_work_groups(&self) -> bool {
        // 2.x requires them. A 3.0 device that is held to 2.x still has to be asked.
        self.effective_version() >= OpenclVersion::V2_0
            && (self
                .version()
                .is_ok_and(|version| version < OpenclVersion::V3_0)
                || self.is_nonzero(DeviceInfo::NonUniformWorkGroupSupport))
    }

    /// Whether a queue may run commands out of order.
    pub fn supports_out_of_order_queues(&self) -> bool {
        let out_of_order = CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE;
        self.queue_properties()
            .is_ok_and(|properties| properties.contains(out_of_order))
    }

    /// Whether it has queues on the device, through which kernels launch kernels.
    pub fn supports_on_device_queues(&self) -> bool {
        self.supports(Function::clCreateCommandQueueWithProperties)
            && self.max_on_device_queues().is_ok_and(|count| count > 0)
    }

    /// Whether it can be [split](Self::partition) into sub-devices.
    pub fn supports_partitioning(&self) -> bool {
        self.supports(Function::clCreateSubDevices)
            && self
                .partition_max_sub_devices()
                .is_ok_and(|count| count > 0)
            && self
                .partition_properties()
                .is_ok_and(|schemes| !schemes.is_empty())
    }

    /// Whether its timer can be [read together](Self::device_and_host_timer) with the host's.
    pub fn supports_timers(&self) -> bool {
        self.supports(Function::clGetDeviceAndHostTimer)
            && self
                .platform_id()
                .host_timer_resolution()
                .is_ok_and(|nanoseconds| nanoseconds > 0)
    }

    /// Whether it can compile and link programs as separate steps.
    pub fn supports_linking(&self) -> bool {
        self.supports(Function::clLinkProgram) && self.linker_available().unwrap_or(false)
    }

    /// Whether the driver answers `info` with other than zeros, whatever the version in effect.
    pub(super) fn is_nonzero(&self, info: DeviceInfo) -> bool {
        self.info_raw(info as u32)
            .is_ok_and(|bytes| bytes.iter().any(|&byte| byte != 0))
    }
}

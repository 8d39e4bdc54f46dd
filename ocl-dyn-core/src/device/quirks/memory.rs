//! Drivers' faults with buffers, and with mapped and shared memory.

use super::driver::Driver;
use crate::base::{DeviceType, Error, Result};
use crate::device::{Context, DeviceId};

impl Context {
    /// Whether making a small buffer, and filling one, each cost more than a launch. On NVIDIA it is
    /// quicker to keep such buffers, and to write zeros to them.
    pub(crate) fn is_slow_to_make_small_buffers(&self) -> bool {
        self.driver() == Driver::Nvidia
    }

    /// Whether a small buffer is made as a copy of zeros in less time than a fill takes to enqueue.
    pub(crate) fn copies_zeros_cheaply(&self) -> bool {
        matches!(self.driver(), Driver::Pocl | Driver::IntelCpu)
    }

    /// Whether a fill with single bytes is the quickest. PoCL takes up to twice as long with wider ones.
    pub(crate) fn fills_bytes_quickly(&self) -> bool {
        self.driver() == Driver::Pocl
    }

    /// Whether releasing a sub-buffer damages those that overlap it. NVIDIA 580 crashes if a newer
    /// one is still there, and can crash in the next use of an older one. Its release returns only
    /// when the sub-buffer's commands have ended, so the order of the calls is that of destruction.
    pub(crate) fn entangles_sub_buffers(&self) -> bool {
        self.driver() == Driver::Nvidia
    }

    /// Refuses more `bytes` than any device has, if the driver does not. NVIDIA 580 makes a buffer of
    /// any size and fails only in its first use, and Oclgrind ends the process.
    pub(crate) fn check_object_size(&self, call: &str, bytes: usize) -> Result<()> {
        if !matches!(self.driver(), Driver::Nvidia | Driver::Oclgrind) {
            return Ok(());
        }
        match self.device_ids().iter().filter_map(|device| device.global_mem_size().ok()).max() {
            Some(limit) if limit < bytes as u64 => {
                Err(Error::invalid(call, format!("{bytes} bytes; the device has {limit} in all")))
            }
            _ => Ok(()),
        }
    }

    /// Refuses host memory at `address` as the storage of elements that kernels take to be aligned
    /// to `align` bytes, if the driver may let a processor load them from there. PoCL then crashes.
    /// The drivers of GPUs, and the others named here, copy such memory or do not mind.
    pub(crate) fn check_host_alignment(
        &self,
        call: &str,
        align: usize,
        address: impl FnOnce() -> Result<usize>,
    ) -> Result<()> {
        let is_cpu = |it: &DeviceId| it.device_type().is_ok_and(|it| it.contains(DeviceType::CPU));
        if matches!(self.driver(), Driver::IntelCpu | Driver::Rusticl | Driver::Oclgrind)
            || !self.device_ids().iter().any(is_cpu)
            || address()?.is_multiple_of(align)
        {
            return Ok(());
        }
        let problem = format!(
            "this device needs the host slice aligned to {align} bytes; align it, or use \
             `copy_host_slice`"
        );
        Err(Error::invalid(call, problem))
    }

    /// Whether a launch that needs more local memory than there is ends the process, as on PoCL.
    pub(crate) fn aborts_without_local_memory(&self) -> bool {
        self.driver() == Driver::Pocl
    }

    /// Whether an unmap is refused until its map has run, as on rusticl 22.3.
    pub(crate) fn refuses_early_unmaps(&self) -> bool {
        self.driver() == Driver::Rusticl
    }

    /// Whether a map of a 1D image array begins at layer 0 whatever its origin, as on rusticl 22.3.
    pub(crate) fn maps_from_first_layer(&self) -> bool {
        self.driver() == Driver::Rusticl
    }

    /// Whether an image cannot be zeroed behind the unmap of a pending map, as on NVIDIA 580.
    pub(crate) fn refuses_fills_behind_image_maps(&self) -> bool {
        self.driver() == Driver::Nvidia
    }

    /// How often to call `clSVMAlloc` before believing that there is no memory. NVIDIA 580 fails
    /// about a third of the calls that several threads make at once.
    pub(crate) fn svm_attempts(&self) -> usize {
        if self.driver() == Driver::Nvidia { 32 } else { 1 }
    }

    /// Whether the driver loses host memory for each block of SVM that is made, used and freed. NVIDIA 580
    /// loses 1.2 KiB, and takes 1.6 ms.
    pub(crate) fn leaks_with_each_svm_block(&self) -> bool {
        self.driver() == Driver::Nvidia
    }

    /// Whether each `clEnqueueSVMMemFill` loses host memory. NVIDIA 580 loses 0.6 KiB, and nothing when
    /// a buffer over the same memory is filled.
    pub(crate) fn leaks_with_each_svm_fill(&self) -> bool {
        self.driver() == Driver::Nvidia
    }

    /// Whether to keep from `clEnqueueSVMFree`. NVIDIA 580 now and then fails a small allocation in
    /// a program that enqueues its frees.
    pub(crate) fn mistrusts_enqueued_frees(&self) -> bool {
        self.driver() == Driver::Nvidia
    }

    /// Whether a launch with declared USM is refused unless indirect access to all USM is allowed
    /// too, as on Intel's CPU runtime.
    pub(crate) fn needs_indirect_usm_flags(&self) -> bool {
        self.driver() == Driver::IntelCpu
    }
}

impl DeviceId {
    /// Whether a map gives the memory itself. Elsewhere it gives a copy, and unmapping a write map
    /// that failed would store a copy that was never filled.
    pub(crate) fn maps_in_place(&self) -> bool {
        // rusticl claims unified memory on llvmpipe, and may map through a shadow all the same.
        self.driver() != Driver::Rusticl && self.host_unified_memory().unwrap_or(false)
    }
}

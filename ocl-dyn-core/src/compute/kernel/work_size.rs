//! Asking the driver how a launch would be divided: sub-groups, and the suggested local size.

use std::ffi::c_void;
use std::ptr;

use super::handle::Inner;
use super::{Kernel, NdRange};
use crate::base::error::check;
use crate::base::ffi::{self, Function, cl_int};
use crate::base::{Error, Result};
use crate::device::info::{Answer, query};
use crate::device::{DeviceId, if_offered};
use crate::order::CommandQueue;

impl Kernel {
    /// The most work-items in a sub-group, when work-groups are of the size `local`.
    pub fn max_sub_group_size(&self, device: DeviceId, local: &[usize]) -> Result<usize> {
        self.sub_group_info(device, ffi::CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, Some(local))
    }

    /// How many sub-groups a work-group of the size `local` has.
    pub fn sub_group_count(&self, device: DeviceId, local: &[usize]) -> Result<usize> {
        self.sub_group_info(device, ffi::CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, Some(local))
    }

    /// A local size that gives `count` sub-groups, if there is one. Needs OpenCL 2.1.
    pub fn local_size_for_sub_groups(
        &self,
        device: DeviceId,
        count: usize,
    ) -> Result<Option<[usize; 3]>> {
        device.require(Function::clGetKernelSubGroupInfo)?;
        let name = ffi::CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT;
        let bytes: [u8; 3 * size_of::<usize>()] =
            self.sub_group_info(device, name, Some(&[count]))?;
        let sizes = [0, 1, 2].map(|axis| usize::from_ne_bytes(bytes.as_chunks().0[axis]));
        Ok(Some(sizes).filter(|sizes| !sizes.contains(&0)))
    }

    /// The most sub-groups in a work-group. Needs OpenCL 2.1.
    pub fn max_sub_groups(&self, device: DeviceId) -> Result<usize> {
        device.require(Function::clGetKernelSubGroupInfo)?;
        self.sub_group_info(device, ffi::CL_KERNEL_MAX_NUM_SUB_GROUPS, None)
    }

    /// The number of sub-groups that the kernel requires, or 0. Needs OpenCL 2.1.
    pub fn compile_sub_groups(&self, device: DeviceId) -> Result<usize> {
        device.require(Function::clGetKernelSubGroupInfo)?;
        self.sub_group_info(device, ffi::CL_KERNEL_COMPILE_NUM_SUB_GROUPS, None)
    }

    fn sub_group_info<T: Answer>(
        &self,
        device: DeviceId,
        name: u32,
        input: Option<&[usize]>,
    ) -> Result<T> {
        const CALL: Function = Function::clGetKernelSubGroupInfo;
        let (kernel, raw) = (self.raw(), self.own_device(device)?);
        if !device.has_sub_groups()? {
            return Err(Error::unsupported(CALL.name(), "the device has no sub-groups"));
        }
        if let Some(input) = input.filter(|it| !(1..=3).contains(&it.len()) || it.contains(&0)) {
            return Err(Error::invalid(
                CALL.name(),
                format!("{input:?} is not one to three sizes above 0"),
            ));
        }
        let khr = device.extension_functions().clGetKernelSubGroupInfoKHR;
        let khr = fallback(device, CALL, Function::clGetKernelSubGroupInfoKHR, khr)?;
        let (len, input) =
            input.map_or((0, ptr::null()), |it| (size_of_val(it), it.as_ptr().cast()));
        // SAFETY: the kernel and the device are live, `input` has `len` bytes, and `query` passes
        // valid pointers.
        query(CALL.name(), "sub-groups", |size, value: *mut c_void, size_ret| unsafe {
            match khr {
                None => ffi::clGetKernelSubGroupInfo(
                    kernel, raw, name, len, input, size, value, size_ret,
                ),
                Some(khr) => khr(kernel, raw, name, len, input, size, value, size_ret),
            }
        })
    }

    /// The local size that the driver would choose for `range` on `queue`. All arguments must be
    /// set.
    ///
    /// A driver tells from OpenCL 3.1 on, or with `cl_khr_suggested_local_work_size`. Elsewhere
    /// this is a size that divides the range and that the kernel and the device allow.
    pub fn suggested_local_size(
        &self,
        queue: &CommandQueue,
        range: &NdRange,
    ) -> Result<[usize; 3]> {
        const CALL: Function = Function::clGetKernelSuggestedLocalWorkSize;
        let device = queue.device_id();
        let khr = device.extension_functions().clGetKernelSuggestedLocalWorkSizeKHR;
        let khr = fallback(device, CALL, Function::clGetKernelSuggestedLocalWorkSizeKHR, khr);
        if queue.raw_queue().context() != self.context() || range.is_empty() {
            let problem = "the range is empty, or the queue is of another context";
            return Err(Error::invalid(CALL.name(), problem));
        }
        let (Ok(khr), false) = (khr, self.is_checked()) else {
            return self.0.dividing_local_size(device, range.global(), usize::MAX);
        };
        let mut guard = self.lock();
        guard.complete_checked()?;
        let ((dims, offset, global, _), mut local) = (range.parts(), [1; 3]);
        let (queue, kernel, out) = (queue.raw(), self.raw(), local.as_mut_ptr());
        // SAFETY: the queue and the kernel are live, the kernel is locked, and each array has `dims`
        // sizes.
        let status: cl_int = unsafe {
            match khr {
                None => {
                    ffi::clGetKernelSuggestedLocalWorkSize(queue, kernel, dims, offset, global, out)
                }
                Some(khr) => khr(queue, kernel, dims, offset, global, out),
            }
        };
        check(CALL.name(), status).map(|()| local)
    }
}

impl Inner {
    /// The size that the kernel requires, or else the largest of up to `most` work-items that divides
    /// `global`, axis by axis. Along the first axis a multiple of the device's preferred size comes first.
    pub(super) fn dividing_local_size(
        &self,
        device: DeviceId,
        global: [usize; 3],
        most: usize,
    ) -> Result<[usize; 3]> {
        /// Larger groups leave a GPU's compute units too few to switch between.
        const MOST_ITEMS: usize = 256;
        if let Some(required) = self.required_size(device)? {
            return Ok(required);
        }
        let mut room =
            self.ask::<usize>(device, ffi::CL_KERNEL_WORK_GROUP_SIZE)?.min(MOST_ITEMS).min(most);
        let preferred = self.ask(device, ffi::CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
        let mut multiple = if_offered(preferred)?.unwrap_or(1);
        let mut local = [1; 3];
        for ((size, items), most) in local.iter_mut().zip(global).zip(device.max_work_item_sizes()?)
        {
            let divisors = (1..=room.min(most)).filter(|&size| items.is_multiple_of(size));
            *size = divisors.max_by_key(|&size| (size.is_multiple_of(multiple), size)).unwrap_or(1);
            (room, multiple) = (room / *size, 1);
        }
        Ok(local)
    }
}

/// `None` if `device` has the function `core`, and otherwise the `address` of its forerunner `khr`.
fn fallback<F>(
    device: DeviceId,
    core: Function,
    khr: Function,
    address: Option<F>,
) -> Result<Option<F>> {
    match (device.require(core), address.filter(|_| device.supports(khr))) {
        (Ok(()), None) if device.has_null_slot(core) => {
            Err(Error::unsupported(core.name(), "the driver has left the function out"))
        }
        (Ok(()), address) => Ok(address.filter(|_| device.has_null_slot(core))),
        (Err(error), None) => Err(error),
        (Err(_), address) => Ok(address),
    }
}

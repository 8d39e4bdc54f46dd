//! Shared memory that a kernel reaches through pointers in memory.

use std::ptr;

use super::KernelGuard;
use super::arg::Held;
use crate::enqueue::Effect;
use crate::error::check;
use crate::ffi::{self, cl_kernel};
use crate::handle::Raw;
use crate::{Error, Result, Svm};

const CALL: &str = "clSetKernelExecInfo";
const LISTS: [u32; 2] =
    [ffi::CL_KERNEL_EXEC_INFO_SVM_PTRS, ffi::CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL];

/// The pointers that the driver is to be told of. The kernel's slots keep their memory alive.
#[derive(Clone, Default)]
pub(super) struct Indirect {
    /// One for each of [`LISTS`], or `None` if the driver has never had that list.
    lists: [Option<Vec<Raw>>; 2],
}

impl Indirect {
    /// # Safety
    /// `kernel` is live and locked.
    pub(super) unsafe fn send(&self, kernel: cl_kernel) -> Result<()> {
        for (name, list) in LISTS.into_iter().zip(&self.lists) {
            let Some(list) = list.as_deref() else { continue };
            let value = if list.is_empty() { ptr::null() } else { list.as_ptr().cast() };
            // SAFETY: the list is of live allocations, and the rest is the caller's promise.
            check(CALL, unsafe {
                ffi::clSetKernelExecInfo(kernel, name, size_of_val(list), value)
            })?;
        }
        Ok(())
    }
}

impl KernelGuard<'_> {
    /// Declares the shared memory that the kernel reaches other than through its arguments, in place
    /// of what was declared before: what it only `reads`, and what it `writes`.
    ///
    /// The kernel keeps that memory alive, and its launches are ordered by it as by arguments. The
    /// driver is told at the next launch.
    pub fn set_indirect_memory(&mut self, reads: &[&Svm], writes: &[&Svm]) -> Result<()> {
        let declared = reads.iter().map(|memory| (memory, Effect::Read));
        let declared = declared.chain(writes.iter().map(|memory| (memory, Effect::Write)));
        if declared.clone().any(|(memory, _)| memory.context() != self.kernel.handle.context()) {
            let name = &self.kernel.name;
            let problem = format!("the kernel `{name}` was given shared memory of another context");
            return Err(Error::invalid(CALL, problem));
        }
        let lists = &mut self.slots.indirect.lists;
        lists.iter_mut().flatten().for_each(Vec::clear);
        for (memory, _) in declared.clone() {
            let list = &mut lists[usize::from(memory.kind().is_usm())];
            list.get_or_insert_default().push(Raw(memory.raw()));
        }
        let held = declared.map(|(memory, effect)| (Held::Resource(memory.as_resource()), effect));
        self.slots.hold_beyond_parameters(held);
        Ok(())
    }
}

//! Shared memory that a kernel reaches through pointers in memory.

use std::ptr;

use super::KernelGuard;
use super::arg::Stored;
use crate::base::error::check;
use crate::base::ffi::{self, cl_kernel};
use crate::base::{Error, MemFlags, Result};
use crate::device::Context;
use crate::device::handle::Raw;
use crate::memory::{Mem, Svm, SvmKind};
use crate::order::enqueue::Effect;

const CALL: &str = "clSetKernelExecInfo";
const LISTS: [u32; 2] =
    [ffi::CL_KERNEL_EXEC_INFO_SVM_PTRS, ffi::CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL];
const USM_FLAGS: [u32; 3] = [
    ffi::CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
    ffi::CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
    ffi::CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL,
];

/// The pointers that the driver is to be told of. The kernel's slots keep their memory alive.
#[derive(Clone, Default)]
pub(super) struct Indirect {
    /// One for each of [`LISTS`], or `None` if the driver has never had that list.
    lists: [Option<Vec<Raw>>; 2],
    /// What stands for an empty list of SVM, which not every driver takes.
    filler: Option<Svm>,
}

impl Indirect {
    /// Whether the driver has anything to be told.
    pub(super) fn is_used(&self) -> bool {
        self.lists.iter().any(Option::is_some)
    }

    /// # Safety
    /// `kernel` is live, locked and of `context`, and the slots that this is part of are alive.
    pub(super) unsafe fn send(&self, context: &Context, kernel: cl_kernel) -> Result<()> {
        // SAFETY: each value below is as long as its size, and the rest is the caller's promise.
        let set = |name, size, value| unsafe {
            check(CALL, ffi::clSetKernelExecInfo(kernel, name, size, value))
        };
        for (name, list) in LISTS.into_iter().zip(&self.lists) {
            let Some(list) = list.as_deref() else { continue };
            let value = if list.is_empty() { ptr::null() } else { list.as_ptr().cast() };
            set(name, size_of_val(list), value)?;
        }
        if self.lists[1].is_some() && context.needs_indirect_usm_flags() {
            let yes = ffi::CL_TRUE;
            let allow = |name| set(name, size_of_val(&yes), (&raw const yes).cast());
            USM_FLAGS.into_iter().try_for_each(allow)?;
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
        if self
            .kernel
            .checks
            .as_ref()
            .is_some_and(|it| it.variants.iter().any(|it| it.takes_regions))
        {
            let rows = declared.clone().flat_map(|(memory, effect)| {
                [memory.address(), memory.size() as u64, (effect == Effect::Write).into()]
            });
            let table: Vec<_> =
                [(reads.len() + writes.len()) as u64].into_iter().chain(rows).collect();
            let context = self.kernel.handle.context();
            self.slots.memo.regions = Some(Mem::from_slice(context, MemFlags::READ_ONLY, &table)?);
        }
        let (context, Indirect { lists, filler }) =
            (self.kernel.handle.context(), &mut self.slots.indirect);
        let needs_filler =
            lists[0].is_some() && declared.clone().all(|(memory, _)| memory.kind().is_usm());
        if needs_filler && filler.is_none() {
            let device = context.device_ids()[0];
            *filler = Some(Svm::zeroed::<u8>(context, device, SvmKind::Coarse, 1)?);
        }
        lists.iter_mut().flatten().for_each(Vec::clear);
        let filler = filler.iter().filter(|_| needs_filler);
        for memory in declared.clone().map(|(memory, _)| *memory).chain(filler) {
            let list = &mut lists[usize::from(memory.kind().is_usm())];
            list.get_or_insert_default().push(Raw(memory.raw()));
        }
        let stored =
            declared.map(|(memory, effect)| (Stored::Resource(memory.as_resource()), effect));
        self.slots.hold_beyond_parameters(stored);
        Ok(())
    }
}

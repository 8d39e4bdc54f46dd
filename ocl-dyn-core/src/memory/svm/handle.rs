//! The handle of shared memory.

use std::ffi::c_void;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::SvmKind;
use super::api::Api;
use super::block::{Block, Tracked};
use super::spares::Class;
use crate::base::{Error, OclPrm, Result};
use crate::device::handle::Raw;
use crate::device::{Context, DeviceId};
use crate::memory::buffer::Pattern;
use crate::order::enqueue::{Access, View, Zeroer};
use crate::order::{CommandQueue, Event, Submission};

/// The alignment that drivers give when asked for none: that of `long16`.
const DEFAULT_ALIGNMENT: usize = 128;

/// An allocation of SVM or USM, or a part of one. Clones share it.
///
/// Commands are ordered by the whole allocation. It is freed after its last handle and its last
/// command, and dropping it does not wait.
#[derive(Clone)]
pub struct Svm(pub(super) Arc<Part>);

/// Bytes that lie inside an allocation, and are not empty.
pub(super) struct Part {
    pub(super) whole: Arc<Tracked>,
    /// Shared by the parts of the allocation. Unlike `whole`, no held command has it.
    parts: Arc<()>,
    pub(super) bytes: Range<usize>,
}

impl Svm {
    /// Room for `len` elements `T` that reads as zeros. They are written just before its first
    /// command, and not at all if that command overwrites everything.
    ///
    /// `device` is one of the context's, and owns device and shared USM. The other kinds need the
    /// support of every device of the context.
    pub fn zeroed<T: OclPrm>(
        context: &Context,
        device: DeviceId,
        kind: SvmKind,
        len: usize,
    ) -> Result<Self> {
        let call = format!("{kind:?} shared memory");
        let size = checked_size::<T>(&call, context, device, kind, len)?;
        let (api, alignment) = (Api::of(context, kind), align_of::<T>());
        let asked = if alignment > DEFAULT_ALIGNMENT { alignment as u32 } else { 0 };
        let class = Class::of(context, kind, size).filter(|_| asked == 0);
        let allocate = || {
            let bytes = class.map_or(size, |class| class.bytes);
            // SAFETY: the device is the context's, and has this kind.
            let start =
                unsafe { api.allocate(context, device, kind, bytes, asked) }.map_err(|error| {
                    error.with_detail(format!("{size} bytes aligned to {alignment}"))
                })?;
            Ok::<_, Error>(Block::new(context.clone(), api, Raw(start), class))
        };
        let block = class.and_then(|class| class.take(context)).map_or_else(allocate, Ok)?;

        // Late zeroing may run on any device of the context, so it needs them all to have access.
        let is_shared_by_all = !kind.has_owner() || context.device_ids().len() == 1;
        let view =
            View::new(context, size, is_shared_by_all.then(|| zeroer(api, block.start, size)));
        let whole = Arc::new(Tracked { block, view, kind, device });
        let memory = Self(Arc::new(Part { whole, parts: Arc::default(), bytes: 0..size }));
        if !is_shared_by_all {
            let queue = CommandQueue::of_library(context, device)?;
            memory.fill_with(Submission::on(&queue), 0, size, 0u8)?;
        }
        Ok(memory)
    }

    /// The `len` elements `T` at `offset`, as a handle of their own.
    pub fn part<T: OclPrm>(&self, offset: usize, len: usize) -> Result<Self> {
        let bytes = self.bytes_of::<T>("a part of shared memory", offset, len)?;
        Ok(Self(Arc::new(Part { whole: self.0.whole.clone(), parts: self.0.parts.clone(), bytes })))
    }

    /// Its kind.
    pub fn kind(&self) -> SvmKind {
        self.0.whole.kind
    }

    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.0.bytes.len()
    }

    /// The context that it belongs to.
    pub fn context(&self) -> &Context {
        &self.0.whole.block.context
    }

    /// The address of its first byte, which is the same for the host and for kernels.
    ///
    /// A kernel that finds it in memory needs the allocation declared with `set_indirect_memory`.
    pub fn address(&self) -> u64 {
        self.raw().expose_provenance() as u64
    }

    /// The pointer to its first byte, valid while this handle lives. Uses of it are not tracked.
    ///
    /// Memory that nothing has used yet is zeroed first, and if the driver fails at that the result
    /// is null.
    pub fn as_ptr(&self) -> *mut c_void {
        self.view().initialize().map_or(std::ptr::null_mut(), |()| self.raw())
    }

    /// Enqueues a command that frees the allocation after its other commands. If the driver fails
    /// the command, the memory leaks; dropping the handle has no such risk.
    ///
    /// It is an error unless this is the last handle, counting parts, maps and kernels' arguments.
    pub fn free(self, on: Submission<'_>) -> Result<Event> {
        const CALL: &str = "clEnqueueSVMFree";
        if !on.queue().is_ordered() {
            return Err(Error::invalid(CALL, "the queue has opted out of ordering"));
        }
        let whole =
            Arc::into_inner(self.0).and_then(|it| Arc::into_inner(it.parts).map(|()| it.whole));
        let problem = "another handle, a map or a kernel still holds the memory";
        whole.ok_or_else(|| Error::invalid(CALL, problem))?.free(on)
    }

    pub(crate) fn raw(&self) -> *mut c_void {
        self.0.whole.at(self.0.bytes.start)
    }

    /// What a command owns, to keep the allocation until the driver has the command.
    pub(super) fn whole(&self) -> Arc<Tracked> {
        self.0.whole.clone()
    }

    pub(super) fn api(&self) -> Api {
        self.0.whole.block.api
    }

    pub(super) fn view(&self) -> &View {
        &self.0.whole.view
    }

    pub(super) fn writing(&self, bytes: &Range<usize>) -> Access<'_> {
        self.view().write(bytes.len())
    }

    /// The bytes of the allocation that are `len` elements `T` at `offset` of this part.
    pub(super) fn bytes_of<T>(
        &self,
        call: &str,
        offset: usize,
        len: usize,
    ) -> Result<Range<usize>> {
        let (start, capacity) = (self.0.bytes.start, self.size().checked_div(size_of::<T>()));
        let bytes = crate::base::bounds::bytes_of::<T>(
            call,
            "shared memory",
            capacity.unwrap_or(0),
            offset,
            len,
        )?;
        Ok(start + bytes.start..start + bytes.end)
    }

    /// Like [`bytes_of`](Self::bytes_of), for a command whose device must have access to them.
    pub(super) fn bytes_on<T>(
        &self,
        call: &str,
        on: Submission<'_>,
        offset: usize,
        len: usize,
    ) -> Result<Range<usize>> {
        let Tracked { kind, device, .. } = &*self.0.whole;
        if kind.has_owner() && on.queue().device_id() != *device {
            return Err(Error::invalid(call, format!("the {kind:?} memory is another device's")));
        }
        self.bytes_of::<T>(call, offset, len)
    }
}

/// The size of `len` elements `T`, if such an allocation can be made.
fn checked_size<T>(
    call: &str,
    context: &Context,
    device: DeviceId,
    kind: SvmKind,
    len: usize,
) -> Result<usize> {
    if !context.device_ids().contains(&device) {
        return Err(Error::invalid(call, "the device is not one of the context's"));
    }
    let users = if kind.has_owner() { &[device] } else { context.device_ids() };
    let mut limit = isize::MAX as u64;
    for user in users {
        if !user.has_svm_kind(kind)? {
            let version = user.effective_version();
            let why = format!("a device of the context does not offer it (OpenCL {version})");
            return Err(Error::unsupported(call, why));
        }
        limit = limit.min(user.max_mem_alloc_size()?);
    }
    let problem = match len.checked_mul(size_of::<T>()) {
        Some(0) => "the length is 0; it cannot be empty".to_owned(),
        Some(size) if size as u64 <= limit => return Ok(size),
        _ => format!("{len} elements of {} bytes; the device allows {limit} bytes", size_of::<T>()),
    };
    Err(Error::invalid(call, problem))
}

fn zeroer(api: Api, start: Raw, size: usize) -> Zeroer {
    Box::new(move |call| {
        let start = start;
        // SAFETY: a zeroer runs only while its view is in use, and so before the block is freed.
        unsafe { api.fill_with(call, start.0, Pattern::of(&0u8), 0..size) }
    })
}

impl fmt::Debug for Svm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Svm({:?}, {} bytes at {:p})", self.kind(), self.size(), self.raw())
    }
}

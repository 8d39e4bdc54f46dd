//! Typed shared memory.

use std::marker::PhantomData;
use std::ops::{Deref, RangeBounds};

use super::{SvmCmd, SvmKind};
use crate::map::{elements, forward_maps};
use crate::{Event, InFlight, OclPrm, Queue, ReadMap, Result, TransferError, WriteMap, core};

/// Elements `T` that have one address for the host and for kernels: SVM or Intel's USM, as its
/// [`SvmKind`] says. Clones share them.
///
/// It behaves as a [`Buffer`](crate::Buffer) does: it starts as zeros, its commands are ordered
/// whatever their queue, and the host reaches it through a guard. It is freed after its last handle
/// and its last command, and dropping it does not wait.
///
/// ```
/// use ocl_dyn::{ProQue, Svm, SvmKind};
///
/// let source = "kernel void twice(global int* data) { data[get_global_id(0)] *= 2; }";
/// let pro_que = ProQue::builder().src(source).dims(2).build()?;
/// # if !pro_que.device().supports_svm() { return Ok(()) }
/// let data = Svm::from_slice(pro_que.queue(), SvmKind::Coarse, &[1, 2, 3])?;
/// let kernel = pro_que.kernel_builder("twice").arg(data.slice(1..)?).build()?;
///
/// // SAFETY: each work-item uses its own element of the slice.
/// unsafe { kernel.enq()? };
/// assert_eq!(*data.map_read(..)?, [1, 4, 6]);
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
///
/// There is no way to the elements but a guard:
///
/// ```compile_fail,E0608
/// fn first(data: &ocl_dyn::Svm<u32>) -> u32 {
///     data[0]
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Svm<T: OclPrm> {
    memory: core::Svm,
    queue: Queue,
    element: PhantomData<T>,
}

impl<T: OclPrm> Svm<T> {
    /// `len` zeroed elements in the context of `queue`, which becomes their default queue. Its device
    /// owns device and shared USM.
    ///
    /// A kind that the devices [lack](core::DeviceId::supports_svm_kind) is
    /// [unsupported](crate::ErrorKind::Unsupported).
    pub fn new(queue: &Queue, kind: SvmKind, len: usize) -> Result<Self> {
        let memory = core::Svm::zeroed::<T>(queue.as_context(), queue.device_id(), kind, len)?;
        Ok(Self { memory, queue: queue.clone(), element: PhantomData })
    }

    /// Like [`new`](Self::new), with a copy of `data`, which is written on `queue`.
    pub fn from_slice(queue: &Queue, kind: SvmKind, data: &[T]) -> Result<Self> {
        let memory = Self::new(queue, kind, data.len())?;
        memory.write(data).enq().map(|()| memory)
    }

    /// These elements as a handle of their own, such as for an argument at an offset. Its commands
    /// are ordered, and conflict with maps, as those of the whole allocation.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<Self> {
        let (offset, len) = elements("Svm::slice", range, 0, self.len())?;
        Ok(Self { memory: self.memory.part::<T>(offset, len)?, ..self.clone() })
    }

    /// The address of one element, to store in a linked structure. A kernel that follows it needs
    /// this memory [declared](crate::Kernel::set_indirect_memory) or among its arguments.
    pub fn address_of(&self, index: usize) -> Result<u64> {
        let (offset, _) = elements("Svm::address_of", index..=index, 0, self.len())?;
        Ok(self.address() + (offset * size_of::<T>()) as u64)
    }

    /// The number of elements, which is never 0.
    #[allow(clippy::len_without_is_empty, reason = "it cannot be empty")]
    pub fn len(&self) -> usize {
        self.memory.size() / size_of::<T>()
    }

    /// Starts any command on the memory.
    pub fn cmd(&self) -> SvmCmd<'_, T> {
        SvmCmd::new(self)
    }

    /// Starts a [read](SvmCmd::read).
    pub fn read<'c>(&'c self, target: &'c mut [T]) -> SvmCmd<'c, T> {
        self.cmd().read(target)
    }

    /// Starts a [write](SvmCmd::write).
    pub fn write<'c>(&'c self, source: &'c [T]) -> SvmCmd<'c, T> {
        self.cmd().write(source)
    }

    /// Starts a [copy](SvmCmd::copy).
    pub fn copy<'c>(
        &'c self,
        target: &'c Self,
        target_offset: Option<usize>,
        len: Option<usize>,
    ) -> SvmCmd<'c, T> {
        self.cmd().copy(target, target_offset, len)
    }

    /// Reads all elements on the default queue.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut data = crate::host::allocate("Svm::to_vec", self.len())?;
        self.read(&mut data).enq().map(|()| data)
    }

    /// [`SvmCmd::read_async`] on the default queue.
    pub fn read_async<M>(&self, target: M) -> std::result::Result<InFlight<M>, TransferError<M>>
    where
        M: AsMut<[T]> + Send + 'static,
    {
        self.cmd().read_async(target)
    }

    /// [`SvmCmd::write_async`] on the default queue.
    pub fn write_async<M>(&self, source: M) -> std::result::Result<InFlight<M>, TransferError<M>>
    where
        M: AsRef<[T]> + Send + 'static,
    {
        self.cmd().write_async(source)
    }

    forward_maps!(SvmCmd, ReadMap, WriteMap, range);

    /// Enqueues a command that frees the allocation, and gives its event. Dropping is the usual way.
    ///
    /// It is an error unless this is the last handle, counting slices, guards and kernels' arguments.
    pub fn free(self) -> Result<Event> {
        Ok(self.memory.free(core::Submission::on(&self.queue).with_event(true))?.into())
    }

    /// The context that it belongs to.
    pub fn context(&self) -> crate::Context {
        self.as_core().context().clone().into()
    }

    /// The queue that its commands use unless they are given another.
    pub fn default_queue(&self) -> &Queue {
        &self.queue
    }

    /// Changes the default queue of this handle, and not of its clones.
    pub fn set_default_queue(&mut self, queue: Queue) -> &mut Self {
        self.queue = queue;
        self
    }

    /// The handle of [`core`] that this wraps.
    pub fn as_core(&self) -> &core::Svm {
        &self.memory
    }
}

impl<T: OclPrm> Deref for Svm<T> {
    type Target = core::Svm;

    fn deref(&self) -> &core::Svm {
        &self.memory
    }
}

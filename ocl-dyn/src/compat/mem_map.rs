//! The result of an `unsafe` map, and its unmap.

use std::ops::{Deref, DerefMut};
use std::ptr;

use crate::core::{AsMem, Mapping, Mem};
use crate::event::{ClNullEventPtrEnum, ClWaitListPtrEnum};
use crate::schedule::{Schedule, schedule_methods};
use crate::{Event, EventList, OclPrm, Queue, Result};

/// Mapped elements of a buffer, as a slice, from [`Buffer::map`](crate::Buffer::map).
///
/// It conflicts with commands as a [`ReadMap`](crate::ReadMap) or [`WriteMap`](crate::WriteMap)
/// does, and unmaps on drop. After an explicit [`unmap`](Self::unmap) the slice is empty.
///
/// ```
/// use ocl_dyn::{Buffer, Context, Queue};
///
/// let context = Context::builder().build()?;
/// let queue = Queue::new(&context, context.devices()[0], None)?;
/// let buffer = Buffer::<i32>::builder().queue(queue).len(3).build()?;
///
/// // SAFETY: every mapped element is written.
/// let mut map = unsafe { buffer.map().write_invalidate().offset(1).enq()? };
/// map.copy_from_slice(&[1, 2]);
/// map.unmap().enq()?;
/// assert!(map.is_empty());
/// assert_eq!(buffer.to_vec()?, [0, 1, 2]);
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Debug)]
pub struct MemMap<T: OclPrm> {
    mapping: Mapping<T>,
    buffer: Mem,
    queue: Queue,
    /// The event and the wait list of its explicit unmap.
    unmap: Option<(Event, EventList)>,
}

/// An unmap, from [`MemMap::unmap`].
#[derive(Debug)]
#[must_use = "nothing is enqueued until `enq`"]
pub struct MemUnmapCmd<'c, T: OclPrm> {
    mapping: &'c mut Mapping<T>,
    record: &'c mut Option<(Event, EventList)>,
    schedule: Schedule<'c>,
}

impl<T: OclPrm> MemMap<T> {
    /// # Safety
    /// If `mapping` is for reading, the elements are never borrowed mutably.
    pub(super) unsafe fn new(mapping: Mapping<T>, buffer: Mem, queue: Queue) -> Self {
        Self { mapping, buffer, queue, unmap: None }
    }

    /// Starts the unmap.
    pub fn unmap<'c>(&'c mut self) -> MemUnmapCmd<'c, T> {
        let schedule = Schedule::new(Some(&self.queue));
        MemUnmapCmd { mapping: &mut self.mapping, record: &mut self.unmap, schedule }
    }

    /// Enqueues the unmap in one call; [`unmap`](Self::unmap) reads better.
    pub fn enqueue_unmap<'e, W, N>(
        &mut self,
        queue: Option<&Queue>,
        events: Option<W>,
        place: Option<N>,
    ) -> Result<()>
    where
        W: Into<ClWaitListPtrEnum<'e>>,
        N: Into<ClNullEventPtrEnum<'e>>,
    {
        let queue = queue.unwrap_or(&self.queue).clone();
        self.unmap().queue(&queue).ewait(events).enew(place).enq()
    }

    /// The event of its unmap, once that has been enqueued.
    pub fn unmap_event(&self) -> Option<&Event> {
        self.unmap.as_ref().map(|(event, _)| event)
    }

    /// The wait list of its unmap, once that has been enqueued with one.
    pub fn unmap_wait_events(&self) -> Option<&EventList> {
        self.unmap.as_ref().map(|(_, waits)| waits).filter(|waits| !waits.is_empty())
    }

    /// Whether its unmap has been enqueued.
    pub fn is_unmapped(&self) -> bool {
        self.mapping.is_unmapped()
    }

    /// The first element, or null after the unmap.
    pub fn as_ptr(&self) -> *const T {
        if self.is_unmapped() { ptr::null() } else { self.mapping.as_ptr().cast() }
    }

    /// Like [`as_ptr`](Self::as_ptr), for writing.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.as_ptr().cast_mut()
    }

    /// The queue of the map, which the unmap uses unless it is given another.
    pub fn queue(&self) -> &Queue {
        &self.queue
    }
}

impl<'c, T: OclPrm> MemUnmapCmd<'c, T> {
    schedule_methods!('c, schedule);

    /// Enqueues the unmap, and does not wait. After an error the memory is still mapped.
    pub fn enq(self) -> Result<()> {
        let event = self.mapping.unmap(self.schedule.submission("MemUnmapCmd::enq")?)?;
        *self.record = Some((event.clone().into(), self.schedule.waits.to_list()));
        self.schedule.event.receive(event);
        Ok(())
    }
}

impl<T: OclPrm> Deref for MemMap<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.mapping.row(0, 0).unwrap_or_default()
    }
}

impl<T: OclPrm> DerefMut for MemMap<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the elements are mapped, and for writing by the promise that `new` took.
        if self.is_unmapped() { &mut [] } else { unsafe { &mut *self.mapping.as_ptr() } }
    }
}

impl<T: OclPrm> AsMem<T> for MemMap<T> {
    fn as_mem(&self) -> &Mem {
        &self.buffer
    }
}

//! Mapped memory that the host may use.

use std::marker::PhantomData;
use std::{fmt, ptr};

use super::lease::Lease;
use super::{MapMode, Rows};
use crate::base::{OclPrm, Result};
use crate::order::{CommandQueue, Event, Submission};

/// Mapped memory, as rows of elements `T`. Anything but an image is one row.
///
/// While it lives, conflicting commands and maps are [errors](crate::ErrorKind::Mapped). Dropping it
/// enqueues the unmap on the queue of the map, and does not wait. Forgetting it leaves the memory
/// mapped for ever.
pub struct Mapping<T: OclPrm> {
    pub(super) lease: Lease,
    pub(super) rows: Rows,
    element: PhantomData<T>,
}

impl<T: OclPrm> Mapping<T> {
    /// # Safety
    /// The result is not used until it has the address of its bytes and their rows, which are
    /// disjoint and aligned, the map has ended well, and [`arrive`](Self::arrive) has been called.
    pub(super) unsafe fn new(lease: Lease) -> Self {
        Self { lease, rows: Rows::one(0), element: PhantomData }
    }

    pub(super) fn arrive(&mut self) {
        self.lease.arrival = Event::null();
        if std::mem::take(&mut self.lease.is_stale) {
            for row in self.rows.offsets().map(|offset| self.row_at(offset)) {
                // SAFETY: the row is mapped for writing, and nothing refers to it yet.
                unsafe { row.cast::<T>().write_bytes(0, row.len()) };
            }
        }
    }

    /// What it was mapped for.
    pub fn mode(&self) -> MapMode {
        self.lease.mode
    }

    /// The rows in a slice, and the slices. The layers of a 1D image array are rows.
    pub fn row_counts(&self) -> [usize; 2] {
        self.rows.counts
    }

    /// The bytes from one row to the next, and from one slice to the next.
    pub fn pitches(&self) -> [usize; 2] {
        self.rows.pitches
    }

    /// One row, or `None` if there is no such row or the memory has been unmapped.
    #[inline]
    pub fn row(&self, row: usize, slice: usize) -> Option<&[T]> {
        let offset = self.rows.offset(row, slice).filter(|_| !self.is_unmapped())?;
        // SAFETY: the row is mapped and aligned, any bytes are elements, and the claim keeps every
        // other writer out while `self` is borrowed.
        Some(unsafe { &*self.row_at(offset) })
    }

    /// Like [`row`](Self::row), and also `None` if it was mapped for reading.
    #[inline]
    pub fn row_mut(&mut self, row: usize, slice: usize) -> Option<&mut [T]> {
        let offset = self.rows.offset(row, slice).filter(|_| self.is_writable())?;
        // SAFETY: as in `row`, and the claim is for writing, so it keeps readers out too.
        Some(unsafe { &mut *self.row_at(offset) })
    }

    /// The rows of each slice in turn; none once the memory has been unmapped.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[T]> + DoubleEndedIterator {
        let offsets = self.rows.offsets().take(if self.is_unmapped() { 0 } else { usize::MAX });
        // SAFETY: as in `row`.
        offsets.map(|offset| unsafe { &*self.row_at(offset) })
    }

    /// Like [`rows`](Self::rows), and also none if it was mapped for reading.
    pub fn rows_mut(&mut self) -> impl ExactSizeIterator<Item = &mut [T]> + DoubleEndedIterator {
        let offsets = self.rows.offsets().take(if self.is_writable() { usize::MAX } else { 0 });
        // SAFETY: as in `row_mut`. The rows are disjoint, and each is given once.
        offsets.map(|offset| unsafe { &mut *self.row_at(offset) })
    }

    /// The first row, for uses that the methods above do not allow. It dangles after the unmap.
    #[inline]
    pub fn as_ptr(&self) -> *mut [T] {
        self.row_at(0)
    }

    /// The queue of the map.
    pub fn queue(&self) -> &CommandQueue {
        &self.lease.queue
    }

    /// Enqueues the unmap, which always gives an event. If that is refused, the memory stays mapped.
    pub fn unmap(&mut self, on: Submission<'_>) -> Result<Event> {
        self.lease.end(on)
    }

    /// Whether [`unmap`](Self::unmap) has succeeded.
    #[inline]
    pub fn is_unmapped(&self) -> bool {
        self.lease.has_ended()
    }

    #[inline]
    fn is_writable(&self) -> bool {
        self.mode() != MapMode::Read && !self.is_unmapped()
    }

    #[inline]
    fn row_at(&self, offset: usize) -> *mut [T] {
        let start = self.lease.start.0.wrapping_byte_add(self.rows.first + offset).cast();
        ptr::slice_from_raw_parts_mut(start, self.rows.bytes / size_of::<T>())
    }
}

impl<T: OclPrm> fmt::Debug for Mapping<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Mapping");
        fields.field("mode", &self.mode()).field("rows", &self.rows);
        fields.field("is_unmapped", &self.is_unmapped()).finish()
    }
}

//! Reading and writing a region of an image.

use std::ptr;

use super::place::Place;
use super::{Image, ImageRegion};
use crate::enqueue::issue;
use crate::{Error, Event, MemFlags, OclPrm, Result, Submission};

/// The host's side of a transfer.
#[derive(Clone, Copy)]
enum Host<T> {
    Target(*mut [T]),
    Source(*const [T]),
}

/// Transfers. `pitches` are the distances in bytes between the rows and between the slices or layers
/// of the host's memory; 0 leaves no gaps. That memory may be longer than the region needs.
impl Image {
    /// Reads `region` into `data`, and blocks until it is there.
    pub fn read_into<T: OclPrm>(
        &self,
        on: Submission<'_>,
        region: ImageRegion,
        pitches: [usize; 2],
        data: &mut [T],
    ) -> Result<Event> {
        // SAFETY: `data` is borrowed until the driver is done with it.
        unsafe { self.transfer(on, region, pitches, Host::Target(ptr::from_mut(data)), true) }
    }

    /// Writes `data` to `region`, and blocks until the driver is done with `data`.
    pub fn write_from<T: OclPrm>(
        &self,
        on: Submission<'_>,
        region: ImageRegion,
        pitches: [usize; 2],
        data: &[T],
    ) -> Result<Event> {
        // SAFETY: `data` is borrowed until the driver is done with it.
        unsafe { self.transfer(on, region, pitches, Host::Source(ptr::from_ref(data)), true) }
    }

    /// Like [`read_into`](Self::read_into), without blocking.
    ///
    /// # Safety
    /// `data` stays valid, and nothing else uses it, until the command has ended.
    pub unsafe fn start_read<T: OclPrm>(
        &self,
        on: Submission<'_>,
        region: ImageRegion,
        pitches: [usize; 2],
        data: *mut [T],
    ) -> Result<Event> {
        // SAFETY: the caller's promise.
        unsafe { self.transfer(on, region, pitches, Host::Target(data), false) }
    }

    /// Like [`write_from`](Self::write_from), without blocking.
    ///
    /// # Safety
    /// `data` stays valid, and nothing writes to it, until the command has ended.
    pub unsafe fn start_write<T: OclPrm>(
        &self,
        on: Submission<'_>,
        region: ImageRegion,
        pitches: [usize; 2],
        data: *const [T],
    ) -> Result<Event> {
        // SAFETY: the caller's promise.
        unsafe { self.transfer(on, region, pitches, Host::Source(data), false) }
    }

    /// # Safety
    /// The command may use the host's elements until it has ended or, if `blocking`, this returns.
    unsafe fn transfer<T: OclPrm>(
        &self,
        on: Submission<'_>,
        region: ImageRegion,
        [row, slice]: [usize; 2],
        host: Host<T>,
        blocking: bool,
    ) -> Result<Event> {
        let (name, len, access, other_way) = match host {
            Host::Target(data) => {
                ("clEnqueueReadImage", data.len(), self.view().read(), MemFlags::HOST_WRITE_ONLY)
            }
            Host::Source(data) => {
                ("clEnqueueWriteImage", data.len(), self.writing(region), MemFlags::HOST_READ_ONLY)
            }
        };
        let forbidding = self.mem_flags() & (other_way | MemFlags::HOST_NO_ACCESS);
        if !forbidding.is_empty() {
            return Err(Error::invalid(name, format!("the image was made with {forbidding:?}")));
        }
        self.check_region(name, region)?;
        let layout = region.layout(name, row, slice)?;
        let (span, [row, slice]) = (layout.span(), layout.driver_pitches());
        layout.check_room(name, span, len.saturating_mul(size_of::<T>()))?;

        // SAFETY: the image is live and the region is its own. The host's elements hold the span
        // and take any bit pattern, and the rest is the caller's promise.
        on.enqueue_transfer(name, blocking, access, |call| unsafe {
            let (block, at, size) =
                (call.blocking_flag(), region.origin().as_ptr(), region.size().as_ptr());
            match (self.place(region), host) {
                (Place::Image(image, _), Host::Target(data)) => {
                    issue!(
                        call,
                        clEnqueueReadImage(image, block, at, size, row, slice, data.cast())
                    )
                }
                (Place::Image(image, _), Host::Source(data)) => {
                    issue!(
                        call,
                        clEnqueueWriteImage(image, block, at, size, row, slice, data.cast())
                    )
                }
                (Place::Buffer(buffer, start), Host::Target(data)) => {
                    issue!(call, clEnqueueReadBuffer(buffer, block, start, span, data.cast()))
                }
                (Place::Buffer(buffer, start), Host::Source(data)) => {
                    issue!(call, clEnqueueWriteBuffer(buffer, block, start, span, data.cast()))
                }
            }
        })
    }
}

//! Reading and writing a region of an image.

use std::ffi::c_void;
use std::ops::Range;
use std::ptr;

use super::place::Place;
use super::{Image, ImageRegion};
use crate::base::CommandType;
use crate::base::{OclPrm, Result};
use crate::order::enqueue::{Call, issue};
use crate::order::{Event, Submission};

/// The host's side of a transfer.
#[derive(Clone, Copy)]
enum Host<T> {
    Target(*mut [T]),
    /// Only read.
    Source(*mut [T]),
}

// SAFETY: this is only an address. Whoever starts a transfer lends the elements to any thread.
unsafe impl<T: Send + Sync> Send for Host<T> {}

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
        unsafe {
            self.transfer(on, region, pitches, Host::Source(ptr::from_ref(data).cast_mut()), true)
        }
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
        unsafe { self.transfer(on, region, pitches, Host::Source(data.cast_mut()), false) }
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
        let (label @ (name, _), len, access) = match host {
            Host::Target(data) => {
                (("clEnqueueReadImage", CommandType::ReadImage), data.len(), self.view().read())
            }
            Host::Source(data) => {
                (("clEnqueueWriteImage", CommandType::WriteImage), data.len(), self.writing(region))
            }
        };
        self.mem_flags().check_host_access(name, matches!(host, Host::Source(_)))?;
        self.check_region(name, region)?;
        let layout = region.layout(name, row, slice)?;
        let (span, [row, slice]) = (layout.span(), layout.driver_pitches());
        layout.check_room(name, span, len.saturating_mul(size_of::<T>()))?;

        let by_slices = self.context().needs_slices_of_whole_rows() && !slice.is_multiple_of(row);
        let image = self.clone();

        // SAFETY: the image is live and the region is its own. The host's elements hold the span,
        // which has each slice, and take any bit pattern. The rest is the caller's promise.
        on.enqueue_transfer(label, blocking, access, move |call| unsafe {
            if !by_slices {
                return host.transfer(call, image.place(region), region, [row, slice], 0..span);
            }
            call.expect_several();
            let [width, height, _] = *region.size();
            for (index, tile) in region.tiles(width * height).enumerate() {
                let result =
                    host.transfer(call, image.place(tile), tile, [row, 0], index * slice..span);
                if result.is_err() && index > 0 && !blocking {
                    // The caller gets no event, and the earlier slices may be using its memory.
                    let _ = call.raw_queue().finish();
                }
                result?;
            }
            Ok(())
        })
    }
}

impl<T> Host<T> {
    /// Issues the call that moves `region`, which is at `place`, to or from `bytes` of the host's.
    ///
    /// # Safety
    /// The object is live and has the region, and the command may use those bytes, which hold it.
    unsafe fn transfer(
        self,
        call: &mut Call<'_>,
        place: Place,
        region: ImageRegion,
        [row, slice]: [usize; 2],
        bytes: Range<usize>,
    ) -> Result<()> {
        let (block, at, size) =
            (call.blocking_flag(), region.origin().as_ptr(), region.size().as_ptr());
        let (Self::Source(data) | Self::Target(data)) = self;
        // SAFETY: the caller's promise.
        unsafe {
            let (data, len) = (data.cast::<c_void>().byte_add(bytes.start), bytes.len());
            match (place, self) {
                (Place::Image(image, _), Self::Target(_)) => {
                    issue!(call, clEnqueueReadImage(image, block, at, size, row, slice, data))
                }
                (Place::Image(image, _), Self::Source(_)) => {
                    issue!(call, clEnqueueWriteImage(image, block, at, size, row, slice, data))
                }
                (Place::Buffer(buffer, start), Self::Target(_)) => {
                    issue!(call, clEnqueueReadBuffer(buffer, block, start, len, data))
                }
                (Place::Buffer(buffer, start), Self::Source(_)) => {
                    issue!(call, clEnqueueWriteBuffer(buffer, block, start, len, data))
                }
            }
        }
    }
}

//! Reading and writing a region of an image.

use std::ffi::c_void;

use super::place::Place;
use super::{Image, ImageRegion, PixelLayout};
use crate::enqueue::{Call, issue};
use crate::{Error, Event, MemFlags, OclPrm, Result, Submission};

const READ: &str = "clEnqueueReadImage";
const WRITE: &str = "clEnqueueWriteImage";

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
        let (layout, host) =
            (self.host_layout::<T>(READ, region, pitches, data.len())?, data.as_mut_ptr());
        // SAFETY: `data` holds the layout, takes any bit pattern, and is borrowed until the driver
        // is done with it.
        on.enqueue_blocking(READ, self.view().read(), |call| unsafe {
            self.issue_read(call, layout, host.cast())
        })
    }

    /// Writes `data` to `region`, and blocks until the driver is done with `data`.
    pub fn write_from<T: OclPrm>(
        &self,
        on: Submission<'_>,
        region: ImageRegion,
        pitches: [usize; 2],
        data: &[T],
    ) -> Result<Event> {
        let layout = self.host_layout::<T>(WRITE, region, pitches, data.len())?;
        // SAFETY: `data` holds the layout, and is borrowed until the driver is done with it.
        on.enqueue_blocking(WRITE, self.writing(region), |call| unsafe {
            self.issue_write(call, layout, data.as_ptr().cast())
        })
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
        let layout = self.host_layout::<T>(READ, region, pitches, data.len())?;
        // SAFETY: `data` holds the layout, and the rest is the caller's promise.
        on.enqueue(READ, [self.view().read()], |call| unsafe {
            self.issue_read(call, layout, data.cast())
        })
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
        let layout = self.host_layout::<T>(WRITE, region, pitches, data.len())?;
        // SAFETY: `data` holds the layout, and the rest is the caller's promise.
        on.enqueue(WRITE, [self.writing(region)], |call| unsafe {
            self.issue_write(call, layout, data.cast())
        })
    }

    /// The layout of `region` in `len` elements `T`, if they hold it and the host may do `call`.
    fn host_layout<T>(
        &self,
        call: &str,
        region: ImageRegion,
        [row, slice]: [usize; 2],
        len: usize,
    ) -> Result<PixelLayout> {
        let other_way =
            if call == READ { MemFlags::HOST_WRITE_ONLY } else { MemFlags::HOST_READ_ONLY };
        let forbidding = self.mem_flags() & (other_way | MemFlags::HOST_NO_ACCESS);
        if !forbidding.is_empty() {
            return Err(Error::invalid(call, format!("the image was made with {forbidding:?}")));
        }
        self.check_region(call, region)?;
        let layout = region.layout(call, row, slice)?;
        layout.check_room(call, layout.span(), len.saturating_mul(size_of::<T>()))?;
        Ok(layout)
    }

    /// # Safety
    /// The layout is of a region of this image, and the command may write its span at `host`.
    unsafe fn issue_read(
        &self,
        call: &mut Call<'_>,
        layout: PixelLayout,
        host: *mut c_void,
    ) -> Result<()> {
        let (blocking, [row, slice]) = (call.blocking_flag(), layout.driver_pitches());
        let (place, size) = (self.place(layout.region), layout.region.size().as_ptr());
        // SAFETY: the image is live, and the rest is the caller's promise.
        unsafe {
            match place {
                Place::Image(image, origin) => {
                    let origin = origin.as_ptr();
                    issue!(
                        call,
                        clEnqueueReadImage(image, blocking, origin, size, row, slice, host)
                    )
                }
                Place::Buffer(buffer, start) => {
                    issue!(call, clEnqueueReadBuffer(buffer, blocking, start, layout.span(), host))
                }
            }
        }
    }

    /// # Safety
    /// The layout is of a region of this image, and the command may read its span at `host`.
    unsafe fn issue_write(
        &self,
        call: &mut Call<'_>,
        layout: PixelLayout,
        host: *const c_void,
    ) -> Result<()> {
        let (blocking, [row, slice]) = (call.blocking_flag(), layout.driver_pitches());
        let (place, size) = (self.place(layout.region), layout.region.size().as_ptr());
        // SAFETY: the image is live, and the rest is the caller's promise.
        unsafe {
            match place {
                Place::Image(image, origin) => {
                    let origin = origin.as_ptr();
                    issue!(
                        call,
                        clEnqueueWriteImage(image, blocking, origin, size, row, slice, host)
                    )
                }
                Place::Buffer(buffer, start) => {
                    issue!(call, clEnqueueWriteBuffer(buffer, blocking, start, layout.span(), host))
                }
            }
        }
    }
}

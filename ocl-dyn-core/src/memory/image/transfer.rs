//! Reading and writing a region of an image.

use std::ffi::c_void;
use std::ptr;

use super::place::Place;
use super::region::PixelLayout;
use super::{Image, ImageRegion};
use crate::base::{CommandType, OclPrm, Result};
use crate::memory::transfer::{Direction, Part, Stage, Transfer};
use crate::order::enqueue::{Call, Label, issue};
use crate::order::{Event, Submission};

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
        unsafe { self.transfer(on, region, pitches, Direction::Read, data, true) }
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
            self.transfer(
                on,
                region,
                pitches,
                Direction::Write,
                ptr::from_ref(data).cast_mut(),
                true,
            )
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
        unsafe { self.transfer(on, region, pitches, Direction::Read, data, false) }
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
        unsafe { self.transfer(on, region, pitches, Direction::Write, data.cast_mut(), false) }
    }

    /// # Safety
    /// The command may use the host's elements until it has ended or, if `blocking`, this returns.
    unsafe fn transfer<T: OclPrm>(
        &self,
        on: Submission<'_>,
        region: ImageRegion,
        [row, slice]: [usize; 2],
        direction: Direction,
        data: *mut [T],
        blocking: bool,
    ) -> Result<Event> {
        let name = label(direction).0;
        self.mem_flags().check_host_access(name, direction == Direction::Write)?;
        self.check_region(name, region)?;
        let layout = region.layout(name, row, slice)?;
        layout.check_room(name, layout.span(), data.len().saturating_mul(size_of::<T>()))?;
        let (transfer, issue) = self.pixels(direction, layout, data.cast());
        // SAFETY: the host's elements hold the span, and take any bit pattern. The rest is the caller's
        // promise.
        unsafe { transfer.enqueue(on, blocking, issue) }
    }

    /// Gives a new image its contents.
    ///
    /// # Safety
    /// `host` has the span of `layout`, which is that of the whole image.
    pub(super) unsafe fn load(&self, layout: PixelLayout, host: *mut c_void) -> Result<()> {
        let (transfer, issue) = self.pixels(Direction::Write, layout, host);
        // SAFETY: the caller's promise.
        unsafe { transfer.load(&issue) }
    }

    /// The transfer of the region of `layout`, which is this image's, and what issues its parts.
    fn pixels(
        &self,
        direction: Direction,
        layout: PixelLayout,
        host: *mut c_void,
    ) -> (Transfer<'_>, impl Fn(&mut Call<'_>, Part) -> Result<()> + Clone + use<>) {
        let image = self.clone();
        let issue = move |call: &mut Call<'_>, Part { tile, host, is_packed }| {
            let region = layout.region.part(tile);
            let pitches @ [row, slice] = if is_packed { [0; 2] } else { layout.driver_pitches() };
            if !image.context().needs_slices_of_whole_rows() || slice.is_multiple_of(row) {
                // SAFETY: the region is the image's, and a part's host memory may be used.
                return unsafe { image.issue(call, direction, region, pitches, host) };
            }
            call.expect_several();
            let [width, height, _] = *region.size();
            for (index, tile) in region.tiles(width * height).enumerate() {
                // SAFETY: as above, for one slice.
                let result = unsafe {
                    image.issue(call, direction, tile, [row, 0], host.byte_add(index * slice))
                };
                if result.is_err() && index > 0 && call.blocking_flag() == 0 {
                    // The caller gets no event, and the earlier slices may be using its memory.
                    let _ = call.raw_queue().finish();
                }
                result?;
            }
            Ok(())
        };
        let mut transfer = self.transfer_of(label(direction), direction, layout.rows(host));
        if direction == Direction::Write {
            transfer.access = self.writing(layout.region);
        }
        (transfer, issue)
    }

    /// Issues the call that moves `region` to or from `host`.
    ///
    /// # Safety
    /// The region is this image's, and the command may use `host`, which holds it with these pitches.
    unsafe fn issue(
        &self,
        call: &mut Call<'_>,
        direction: Direction,
        region: ImageRegion,
        [row, slice]: [usize; 2],
        host: *mut c_void,
    ) -> Result<()> {
        let (block, at, size) =
            (call.blocking_flag(), region.origin().as_ptr(), region.size().as_ptr());
        // SAFETY: the caller's promise. A region in a buffer is one row.
        unsafe {
            match (self.place(region), direction) {
                (Place::Image(image, _), Direction::Read) => {
                    issue!(call, clEnqueueReadImage(image, block, at, size, row, slice, host))
                }
                (Place::Image(image, _), Direction::Write) => {
                    issue!(call, clEnqueueWriteImage(image, block, at, size, row, slice, host))
                }
                (Place::Buffer(buffer, start), Direction::Read) => {
                    issue!(call, clEnqueueReadBuffer(buffer, block, start, region.bytes(), host))
                }
                (Place::Buffer(buffer, start), Direction::Write) => {
                    issue!(call, clEnqueueWriteBuffer(buffer, block, start, region.bytes(), host))
                }
            }
        }
    }
}

fn label(direction: Direction) -> Label {
    match direction {
        Direction::Read => ("clEnqueueReadImage", CommandType::ReadImage),
        Direction::Write => ("clEnqueueWriteImage", CommandType::WriteImage),
    }
}

//! Mapping a region of an image.

use std::ffi::c_void;

use super::fill::fill_by_copies;
use super::place::Place;
use super::{Image, ImageRegion};
use crate::base::CommandType;
use crate::base::{MapFlags, MemObjectType, OclPrm, Result, ffi};
use crate::memory::map::{BufferRun, Rows, Target, issue_map};
use crate::memory::{MapMode, PendingMap};
use crate::order::Submission;
use crate::order::enqueue::{Call, MapClaim, issue};

const CALL: &str = "clEnqueueMapImage";

/// A region of this image.
struct Pixels {
    image: Image,
    region: ImageRegion,
}

impl Image {
    /// Enqueues a map of `region`. For conflicts, the whole image counts as mapped.
    pub fn map_region<T: OclPrm>(
        &self,
        on: Submission<'_>,
        mode: MapMode,
        region: ImageRegion,
    ) -> Result<PendingMap<T>> {
        self.check_region(CALL, region)?;
        self.pixel_len::<T>(CALL)?;
        let flags = mode.flags(CALL, self.context(), self.mem_flags())?;
        let claim = MapClaim::new(CALL, self.view().access(mode.effect()), 0..self.size())?;
        let (label, mode) = ((CALL, CommandType::MapImage), (mode, flags));
        if let (Place::Buffer(_, start), Some(buffer)) = (self.place(region), self.parent()) {
            let run = BufferRun { buffer: buffer.clone(), bytes: start..start + region.bytes() };
            // SAFETY: these bytes of the buffer are the region's pixels, which are whole elements.
            return unsafe { PendingMap::enqueue(on, label, claim, mode, run) };
        }
        let pixels = Pixels { image: self.clone(), region };
        // SAFETY: the target and the map are of the same pixels, which the claim covers.
        unsafe { PendingMap::enqueue(on, label, claim, mode, pixels) }
    }
}

impl Target for Pixels {
    fn map(&self, call: &mut Call<'_>, flags: MapFlags) -> Result<(*mut c_void, Rows)> {
        let (image, [mut row, mut slice]) = (self.image.raw(), [0; 2]);
        let (mut origin, mut size, mut flags) = (*self.region.origin(), *self.region.size(), flags);
        let is_1d_array = self.image.object_type() == MemObjectType::Image1dArray;
        let mut skipped = 0;
        if is_1d_array && call.context().maps_from_first_layer() {
            // The layers before the region are mapped too, and must keep their contents.
            skipped = std::mem::take(&mut origin[1]);
            size[1] += skipped;
            if flags == MapFlags::WRITE_INVALIDATE_REGION {
                flags = MapFlags::WRITE;
            }
        }
        let (origin, size) = (origin.as_ptr(), size.as_ptr());
        // SAFETY: the image is live, the region lies inside it, and both pitches are writable.
        let start = issue_map(call, CALL, |queue, count, waits, event, status| unsafe {
            let (blocking, flags, row, slice) = (ffi::CL_FALSE, flags.bits(), &mut row, &mut slice);
            ffi::clEnqueueMapImage(
                queue, image, blocking, flags, origin, size, row, slice, count, waits, event,
                status,
            )
        })?;
        // The layers of a 1D array are counted like rows, and lie a slice apart.
        if is_1d_array && slice != 0 {
            (row, slice) = (slice, 0);
        }
        let [width, rows, slices] = *self.region.size();
        let bytes = width * self.image.pixel_bytes();
        let first = row.saturating_mul(skipped);
        Ok((start, Rows { first, bytes, counts: [rows, slices], pitches: [row, slice] }))
    }

    unsafe fn unmap(&self, call: &mut Call<'_>, start: *mut c_void) -> Result<()> {
        // SAFETY: the image is live, and the rest is the caller's promise.
        unsafe { issue!(call, clEnqueueUnmapMemObject(self.image.raw(), start)) }
    }

    fn zeroes_early(&self) -> bool {
        !self.image.context().refuses_fills_behind_image_maps()
    }

    fn zero(&self, call: &mut Call<'_>) -> Result<()> {
        let pixel = vec![0u8; self.image.pixel_bytes()];
        // SAFETY: the image is live, the region is its own, and `pixel` has the size of one.
        unsafe { fill_by_copies(call, self.image.place(self.region), self.region, &pixel) }
    }
}

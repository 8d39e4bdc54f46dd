//! Copying pixels between images, and between an image and a buffer.

use super::place::Place;
use super::{Image, ImageRegion};
use crate::base::CommandType;
use crate::base::{Error, OclPrm, Result};
use crate::memory::Mem;
use crate::order::{Event, Submission};

impl Image {
    /// Copies `region` to `target_origin` of `target`, which has the same format. Within one image
    /// the two must not overlap.
    pub fn copy_to(
        &self,
        on: Submission<'_>,
        region: ImageRegion,
        target: &Self,
        target_origin: [usize; 3],
    ) -> Result<Event> {
        const CALL: &str = "clEnqueueCopyImage";
        self.check_region(CALL, region)?;
        let to = target.spec.shape.region(CALL, target_origin, Some(*region.size()))?;
        if (self.format(), self.pixel_bytes()) != (target.format(), target.pixel_bytes()) {
            let [from, to] = [self, target]
                .map(|it| it.format().map_or_else(|it| it.to_string(), |it| it.to_string()));
            return Err(Error::invalid(CALL, format!("the formats differ: {from} and {to}")));
        }
        if self.mem != target.mem {
            self.refuse_shared(CALL, target)?;
        } else if region.overlaps(&to) {
            let (size, from) = (region.size(), region.origin());
            return Err(Error::invalid(
                CALL,
                format!("{size:?} pixels at {from:?} and at {target_origin:?} overlap"),
            ));
        }

        let accesses = [self.view().read(), target.writing(to)];
        let (source, target) = (self.clone(), target.clone());
        // SAFETY: both images are live and of one format, and each region lies inside its image.
        on.enqueue((CALL, CommandType::CopyImage), accesses, move |call| unsafe {
            source.place(region).copy_to(call, target.place(to), region)
        })
    }

    /// Copies `region`, with no gaps, to `offset` elements `T` into `buffer`.
    pub fn copy_to_buffer<T: OclPrm>(
        &self,
        on: Submission<'_>,
        region: ImageRegion,
        buffer: &Mem,
        offset: usize,
    ) -> Result<Event> {
        const CALL: &str = "clEnqueueCopyImageToBuffer";
        let start = self.start_in::<T>(CALL, region, buffer, offset)?;
        let accesses = [self.view().read(), buffer.view().write(region.bytes())];
        let (image, buffer) = (self.clone(), buffer.clone());
        // SAFETY: both objects are live, and the pixels lie inside each.
        on.enqueue((CALL, CommandType::CopyImageToBuffer), accesses, move |call| unsafe {
            image.place(region).copy_to(call, Place::in_buffer(&buffer, start), region)
        })
    }

    /// Fills `region` with the pixels that lie, with no gaps, `offset` elements `T` into `buffer`.
    pub fn copy_from_buffer<T: OclPrm>(
        &self,
        on: Submission<'_>,
        region: ImageRegion,
        buffer: &Mem,
        offset: usize,
    ) -> Result<Event> {
        const CALL: &str = "clEnqueueCopyBufferToImage";
        let start = self.start_in::<T>(CALL, region, buffer, offset)?;
        let accesses = [buffer.view().read(), self.writing(region)];
        let (image, buffer) = (self.clone(), buffer.clone());
        // SAFETY: both objects are live, and the pixels lie inside each.
        on.enqueue((CALL, CommandType::CopyBufferToImage), accesses, move |call| unsafe {
            Place::in_buffer(&buffer, start).copy_to(call, image.place(region), region)
        })
    }

    /// `offset` in bytes, if `buffer` has room for `region` there.
    fn start_in<T>(
        &self,
        call: &str,
        region: ImageRegion,
        buffer: &Mem,
        offset: usize,
    ) -> Result<usize> {
        self.check_region(call, region)?;
        let len = buffer.len_of::<T>(call)?;
        self.refuse_shared(call, buffer)?;
        let (start, bytes) = (offset.saturating_mul(size_of::<T>()), region.bytes());
        if bytes <= buffer.size().saturating_sub(start) {
            return Ok(start);
        }
        let (size, element) = (region.size(), size_of::<T>());
        let buffer = format!("a buffer of {len} elements of {element} bytes");
        Err(Error::invalid(
            call,
            format!(
                "{size:?} pixels need {bytes} bytes, which do not fit at offset {offset} of {buffer}"
            ),
        ))
    }

    /// Refuses an object that has any of this image's storage.
    fn refuse_shared(&self, call: &str, other: &Mem) -> Result<()> {
        self.refuse_overlap(call, &(0..self.size()), other, &(0..other.size())).map_err(|_| {
            Error::invalid(call, "the source and the target are views of the same memory")
        })
    }
}

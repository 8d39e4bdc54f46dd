//! The builder of any command on an image.

use super::Image;
use crate::core::{self, Handover, ImageColor, ImageRegion, Mem, Submission};
use crate::schedule::{Schedule, schedule_methods};
use crate::{Error, OclPrm, Result, SpatialDims};

const CALL: &str = "ImageCmd::enq";

/// What an [`ImageCmd`] does.
#[derive(Debug)]
#[non_exhaustive]
pub enum ImageCmdKind<'c, T> {
    /// Nothing has been chosen.
    Unspecified,
    /// Reads pixels.
    Read {
        /// Where they go.
        data: &'c mut [T],
    },
    /// Writes pixels.
    Write {
        /// Where they come from.
        data: &'c [T],
    },
    /// Stores one value in every element.
    Fill {
        /// The value.
        color: T,
    },
    /// Gives every pixel one colour.
    FillColor(ImageColor),
    /// Copies to an image.
    Copy {
        /// That image.
        dst_image: &'c Mem,
        /// Where in it, in pixels.
        dst_origin: [usize; 3],
    },
    /// Copies to a buffer.
    CopyToBuffer {
        /// That buffer.
        buffer: &'c Mem,
        /// Where in it, in elements.
        dst_offset: usize,
    },
    /// Takes the image from OpenGL.
    GLAcquire,
    /// Gives the image back to OpenGL.
    GLRelease,
    /// Takes the image from Direct3D 11.
    D3D11Acquire,
    /// Gives the image back to Direct3D 11.
    D3D11Release,
}

/// A command on an image, from [`Image::cmd`]. Choose what it does, then call `enq`.
///
/// It covers the whole image, unless it is given an [origin](Self::origin) or a
/// [region](Self::region). Only reads and writes block.
#[derive(Debug)]
#[must_use = "nothing is enqueued until `enq`"]
pub struct ImageCmd<'c, T: OclPrm> {
    pub(crate) image: &'c Image<T>,
    pub(crate) schedule: Schedule<'c>,
    pub(crate) pitches: [usize; 2],
    origin: [usize; 3],
    size: Option<[usize; 3]>,
    blocking: bool,
    kind: ImageCmdKind<'c, T>,
    /// Whether it was given two things to do.
    conflict: bool,
}

impl<'c, T: OclPrm> ImageCmd<'c, T> {
    pub(super) fn new(image: &'c Image<T>) -> Self {
        Self {
            image,
            schedule: Schedule::new(image.default_queue()),
            pitches: [0; 2],
            origin: [0; 3],
            size: None,
            blocking: true,
            kind: ImageCmdKind::Unspecified,
            conflict: false,
        }
    }

    /// Reads the region into the start of `dst_data`.
    pub fn read<'d: 'c>(self, dst_data: &'d mut [T]) -> Self {
        self.choose(ImageCmdKind::Read { data: dst_data })
    }

    /// Writes the region from the start of `src_data`.
    pub fn write<'d: 'c>(self, src_data: &'d [T]) -> Self {
        self.choose(ImageCmdKind::Write { data: src_data })
    }

    /// Copies the region to `dst_origin` of an image of the same format. Within one image the two
    /// must not overlap.
    pub fn copy<'d: 'c>(self, dst_image: &'d Image<T>, dst_origin: [usize; 3]) -> Self {
        self.choose(ImageCmdKind::Copy { dst_image, dst_origin })
    }

    /// Copies the region, with no gaps, to `dst_offset` elements `T` into a buffer.
    pub fn copy_to_buffer<'d: 'c>(self, buffer: &'d Mem, dst_offset: usize) -> Self {
        self.choose(ImageCmdKind::CopyToBuffer { buffer, dst_offset })
    }

    /// Stores `color`, with no conversion, in every element of the region.
    pub fn fill(self, color: T) -> Self {
        self.choose(ImageCmdKind::Fill { color })
    }

    /// Gives every pixel of the region this red, green, blue and alpha, converted as a kernel's
    /// write would be: four `i32` for a `SignedInt` format, four `u32` for an `UnsignedInt` format,
    /// and four `f32` for all others.
    pub fn fill_color(self, color: impl Into<ImageColor>) -> Self {
        self.choose(ImageCmdKind::FillColor(color.into()))
    }

    /// Sets what the command does. `Unspecified` is for the kinds that have builders of their own.
    pub(crate) fn choose(mut self, kind: ImageCmdKind<'c, T>) -> Self {
        self.conflict |=
            !matches!(std::mem::replace(&mut self.kind, kind), ImageCmdKind::Unspecified);
        self
    }

    schedule_methods!('c, schedule);

    /// Sets whether a read or write waits until the driver is done with the host's slice.
    ///
    /// # Safety
    /// As for [`BufferCmd::block`](crate::builders::BufferCmd::block).
    pub unsafe fn block(self, block: bool) -> Self {
        Self { blocking: block, ..self }
    }

    /// Starts at this pixel. The layer of an array is its last coordinate.
    pub fn origin<D: Into<SpatialDims>>(self, origin: D) -> Self {
        Self { origin: origin.into().to_offset().unwrap_or_default(), ..self }
    }

    /// Covers this many pixels, and not all that follow the origin.
    pub fn region<D: Into<SpatialDims>>(self, region: D) -> Self {
        Self { size: region.into().to_lens().ok(), ..self }
    }

    /// Sets the bytes from one row of the host's slice to the next, and from one of its slices or
    /// layers to the next. 0 leaves no gaps.
    pub fn pitch_bytes(self, row_pitch_bytes: usize, slc_pitch_bytes: usize) -> Self {
        Self { pitches: [row_pitch_bytes, slc_pitch_bytes], ..self }
    }

    pub(crate) fn borrows_host(&self) -> bool {
        matches!(self.kind, ImageCmdKind::Read { .. } | ImageCmdKind::Write { .. })
    }

    /// The pixels that the command covers, or what is wrong with the calls that built it.
    pub(crate) fn checked_region(&self, call: &str) -> Result<ImageRegion> {
        if self.conflict {
            return Err(Error::invalid(call, "it was given two things to do"));
        }
        Ok(self.image.as_core_image().region(self.origin, self.size)?)
    }

    /// Enqueues the command.
    pub fn enq(self) -> Result<()> {
        use ImageCmdKind::*;
        let (image, region) = (self.image.as_core_image(), self.checked_region(CALL)?);
        let Self { schedule, pitches, blocking, kind, .. } = self;
        let hand_over = |on: Submission<'_>, handover| on.hand_over(handover, &[image]);
        schedule.run(CALL, |on| match kind {
            Unspecified => Err(core::Error::invalid(CALL, "it was given nothing to do")),
            Read { data } if blocking => image.read_into(on, region, pitches, data),
            Write { data } if blocking => image.write_from(on, region, pitches, data),
            // SAFETY: only `block`, which takes this promise, makes a command that does not block.
            Read { data } => unsafe { image.start_read(on, region, pitches, data) },
            // SAFETY: as above.
            Write { data } => unsafe { image.start_write(on, region, pitches, data) },
            _ if pitches != [0; 2] => {
                Err(core::Error::invalid(CALL, "only a read or a write takes a pitch"))
            }
            Fill { color } => image.fill_with(on, region, color),
            FillColor(color) => image.fill_color(on, region, color),
            Copy { dst_image, dst_origin } => {
                image.copy_to(on, region, &dst_image.try_into()?, dst_origin)
            }
            CopyToBuffer { buffer, dst_offset } => {
                image.copy_to_buffer::<T>(on, region, buffer, dst_offset)
            }
            GLAcquire => hand_over(on, Handover::GlAcquire),
            GLRelease => hand_over(on, Handover::GlRelease),
            D3D11Acquire => hand_over(on, Handover::D3d11Acquire),
            D3D11Release => hand_over(on, Handover::D3d11Release),
        })
    }
}

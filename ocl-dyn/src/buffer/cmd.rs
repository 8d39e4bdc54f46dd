//! The builder of any command on a buffer.

use super::{Buffer, BufferReadCmd, BufferWriteCmd, ReadDst, WriteSrc};
use crate::core::{self, AsMem, Handover, Mem, MemMigrationFlags, Rect};
use crate::schedule::{Schedule, schedule_methods};
use crate::{Error, OclPrm, Result};

const CALL: &str = "BufferCmd::enq";

/// What a [`BufferCmd`] does.
#[derive(Debug)]
#[non_exhaustive]
pub enum BufferCmdKind<'c, T> {
    /// Nothing has been chosen.
    Unspecified,
    /// Copies to another buffer.
    Copy {
        /// The other buffer.
        dst_buffer: &'c Mem,
        /// Where in it, in elements.
        dst_offset: Option<usize>,
        /// How many elements.
        len: Option<usize>,
    },
    /// Sets elements to one value.
    Fill {
        /// The value.
        pattern: T,
        /// How many elements.
        len: Option<usize>,
    },
    /// Moves the buffer ahead of its use.
    Migrate(MemMigrationFlags),
    /// Copies to an image.
    CopyToImage {
        /// That image.
        image: &'c Mem,
        /// Where in it, in pixels.
        dst_origin: [usize; 3],
        /// How many pixels.
        region: [usize; 3],
    },
    /// Takes the buffer from OpenGL.
    GLAcquire,
    /// Gives the buffer back to OpenGL.
    GLRelease,
    /// Takes the buffer from Direct3D 11.
    D3D11Acquire,
    /// Gives the buffer back to Direct3D 11.
    D3D11Release,
}

/// Which elements a [`BufferCmd`] uses.
#[derive(Clone, Copy, Debug)]
pub enum BufferCmdDataShape {
    /// A run of them.
    Lin {
        /// The first.
        offset: usize,
    },
    /// A box of them, as [`BufferCmd::rect`] describes.
    Rect {
        /// The first element in this buffer.
        src_origin: [usize; 3],
        /// The first element on the other side.
        dst_origin: [usize; 3],
        /// The elements in a row, the rows and the slices.
        region: [usize; 3],
        /// The bytes from one row of this buffer to the next.
        src_row_pitch_bytes: usize,
        /// The bytes from one slice of this buffer to the next.
        src_slc_pitch_bytes: usize,
        /// The bytes from one row of the other side to the next.
        dst_row_pitch_bytes: usize,
        /// The bytes from one slice of the other side to the next.
        dst_slc_pitch_bytes: usize,
    },
}

/// [`BufferCmdDataShape`] in the terms of `core`.
pub(crate) enum Shape {
    Run(usize),
    Box([Rect; 2], [usize; 3]),
}

/// A command on a buffer, from [`Buffer::cmd`]. Choose what it does, then call `enq`.
#[derive(Debug)]
#[must_use = "nothing is enqueued until `enq`"]
pub struct BufferCmd<'c, T: OclPrm> {
    pub(crate) buffer: &'c Buffer<T>,
    pub(crate) schedule: Schedule<'c>,
    pub(crate) blocking: bool,
    pub(crate) kind: BufferCmdKind<'c, T>,
    shape: BufferCmdDataShape,
    /// What is wrong with the calls so far.
    pub(super) misuse: Option<&'static str>,
}

impl<'c, T: OclPrm> BufferCmd<'c, T> {
    #[inline]
    pub(super) fn new(buffer: &'c Buffer<T>) -> Self {
        Self {
            buffer,
            schedule: Schedule::new(buffer.default_queue()),
            blocking: true,
            kind: BufferCmdKind::Unspecified,
            shape: BufferCmdDataShape::Lin { offset: 0 },
            misuse: None,
        }
    }

    /// Reads into a slice or a `Vec`, as many elements as it has.
    #[inline]
    pub fn read<'d, R: Into<ReadDst<'d, T>>>(self, target: R) -> BufferReadCmd<'c, 'd, T> {
        BufferReadCmd::new(self.choose(BufferCmdKind::Unspecified), target.into())
    }

    /// Writes a slice or a `Vec`.
    #[inline]
    pub fn write<'d, W: Into<WriteSrc<'d, T>>>(self, source: W) -> BufferWriteCmd<'c, 'd, T> {
        BufferWriteCmd::new(self.choose(BufferCmdKind::Unspecified), source.into())
    }

    /// Copies `len` elements, or all from the [offset](Self::offset) on, to `dst_offset` or the start
    /// of another buffer. This does not block.
    pub fn copy<'d: 'c, M: AsMem<T>>(
        self,
        dst_buffer: &'d M,
        dst_offset: Option<usize>,
        len: Option<usize>,
    ) -> Self {
        self.choose(BufferCmdKind::Copy { dst_buffer: dst_buffer.as_mem(), dst_offset, len })
    }

    /// Copies the pixels that lie at the [offset](Self::offset), with no gaps, to `region` at
    /// `dst_origin` of an image. This does not block.
    pub fn copy_to_image<'d: 'c>(
        self,
        image: &'d Mem,
        dst_origin: [usize; 3],
        region: [usize; 3],
    ) -> Self {
        self.choose(BufferCmdKind::CopyToImage { image, dst_origin, region })
    }

    /// Sets `len` elements, or all from the [offset](Self::offset) on, to `pattern`. This does not
    /// block.
    pub fn fill(self, pattern: T, len: Option<usize>) -> Self {
        self.choose(BufferCmdKind::Fill { pattern, len })
    }

    /// Moves the buffer to the queue's device ahead of its use, or with `OBJECT_HOST` to the host.
    pub fn migrate(self, flags: MemMigrationFlags) -> Self {
        self.choose(BufferCmdKind::Migrate(flags))
    }

    /// Sets what the command does. `Unspecified` is for the kinds that have builders of their own.
    #[inline]
    pub(crate) fn choose(mut self, kind: BufferCmdKind<'c, T>) -> Self {
        if !matches!(std::mem::replace(&mut self.kind, kind), BufferCmdKind::Unspecified) {
            self.misuse = Some("it was given two things to do");
        }
        self
    }

    schedule_methods!('c, schedule);

    /// Sets whether a read or write waits until the driver is done with the host's slice.
    ///
    /// # Safety
    /// If it does not, the slice stays valid until the command has ended. Until then nothing writes
    /// to it, and if the command does, nothing reads it.
    pub unsafe fn block(mut self, block: bool) -> Self {
        self.blocking = block;
        self
    }

    /// Starts at this element of the buffer.
    #[inline]
    pub fn offset(self, offset: usize) -> Self {
        self.reshape(BufferCmdDataShape::Lin { offset })
    }

    /// Reads, writes or copies a box: `region` elements a row, rows and slices.
    ///
    /// The `src_` values place it in this buffer, for a write too, and the `dst_` values in the host
    /// slice or the other buffer. Origins count elements, rows and slices. Pitches are in bytes, and
    /// 0 means that of the box. [`region`](Self::region) does the same with named parts, in
    /// elements.
    #[allow(clippy::too_many_arguments, reason = "the signature is that of `ocl`")]
    pub fn rect(
        self,
        src_origin: [usize; 3],
        dst_origin: [usize; 3],
        region: [usize; 3],
        src_row_pitch_bytes: usize,
        src_slc_pitch_bytes: usize,
        dst_row_pitch_bytes: usize,
        dst_slc_pitch_bytes: usize,
    ) -> Self {
        self.reshape(BufferCmdDataShape::Rect {
            src_origin,
            dst_origin,
            region,
            src_row_pitch_bytes,
            src_slc_pitch_bytes,
            dst_row_pitch_bytes,
            dst_slc_pitch_bytes,
        })
    }

    #[inline]
    fn reshape(mut self, shape: BufferCmdDataShape) -> Self {
        use BufferCmdDataShape::{Lin, Rect};
        if matches!(
            (self.shape, shape),
            (Lin { offset: 1.. }, Rect { .. }) | (Rect { .. }, Lin { .. })
        ) {
            self.misuse = Some("it was given both an `offset` and a `rect`");
        }
        self.shape = shape;
        self
    }

    /// Which elements the command uses, or what is wrong with the calls that built it.
    #[inline]
    pub(crate) fn shape(&self, call: &str) -> Result<Shape> {
        match (self.misuse, self.shape) {
            (Some(misuse), _) => Err(Error::invalid(call, misuse)),
            (_, BufferCmdDataShape::Lin { offset }) => Ok(Shape::Run(offset)),
            (
                _,
                BufferCmdDataShape::Rect {
                    src_origin,
                    dst_origin,
                    region,
                    src_row_pitch_bytes,
                    src_slc_pitch_bytes,
                    dst_row_pitch_bytes,
                    dst_slc_pitch_bytes,
                },
            ) => {
                let rect = |origin, row_pitch, slice_pitch| Rect { origin, row_pitch, slice_pitch };
                let here = rect(src_origin, src_row_pitch_bytes, src_slc_pitch_bytes);
                Ok(Shape::Box(
                    [here, rect(dst_origin, dst_row_pitch_bytes, dst_slc_pitch_bytes)],
                    region,
                ))
            }
        }
    }

    /// Enqueues the command.
    pub fn enq(self) -> Result<()> {
        let (buffer, shape) = (self.buffer, self.shape(CALL)?);
        let hand_over =
            |schedule: Schedule<'_>, way| schedule.run(CALL, |on| on.hand_over(way, &[buffer]));
        match (self.kind, shape) {
            (BufferCmdKind::Copy { dst_buffer, dst_offset, len }, Shape::Run(offset)) => {
                let (dst_offset, len) = (dst_offset.unwrap_or(0), buffer.len_or_rest(len, offset));
                self.schedule
                    .run(CALL, |on| buffer.copy_to::<T>(on, offset, dst_buffer, dst_offset, len))
            }
            (
                BufferCmdKind::Copy { dst_buffer, dst_offset: None, len: None },
                Shape::Box(rects, size),
            ) => self.schedule.run(CALL, |on| buffer.copy_rect::<T>(on, dst_buffer, rects, size)),
            (BufferCmdKind::Fill { pattern, len }, Shape::Run(offset)) => {
                let len = buffer.len_or_rest(len, offset);
                self.schedule.run(CALL, |on| buffer.fill_with(on, offset, len, pattern))
            }
            (BufferCmdKind::Migrate(flags), Shape::Run(0)) => {
                self.schedule.run(CALL, |on| on.migrate(&[buffer], flags))
            }
            (BufferCmdKind::CopyToImage { image, dst_origin, region }, Shape::Run(offset)) => {
                let image = core::Image::try_from(image)?;
                let region = image.region(dst_origin, Some(region))?;
                self.schedule
                    .run(CALL, |on| image.copy_from_buffer::<T>(on, region, buffer, offset))
            }
            (BufferCmdKind::GLAcquire, _) => hand_over(self.schedule, Handover::GlAcquire),
            (BufferCmdKind::GLRelease, _) => hand_over(self.schedule, Handover::GlRelease),
            (BufferCmdKind::D3D11Acquire, _) => hand_over(self.schedule, Handover::D3d11Acquire),
            (BufferCmdKind::D3D11Release, _) => hand_over(self.schedule, Handover::D3d11Release),
            (BufferCmdKind::Unspecified, _) => {
                Err(Error::invalid(CALL, "it was given nothing to do"))
            }
            _ => Err(Error::invalid(
                CALL,
                "its offsets, lengths and `rect` do not go with what it does",
            )),
        }
    }
}

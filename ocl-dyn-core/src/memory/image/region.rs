//! The arithmetic of regions and pitches. Everything that reaches a driver is checked here.

use std::ffi::c_void;
use std::fmt;

use crate::base::tiles::Tiles;
use crate::base::{Error, MemObjectType, Result};
use crate::device::handle::Raw;
use crate::memory::transfer::{Direction, Rows};

/// An image's type and size, in the coordinates that commands use: the layers of an array are its
/// last dimension, and a dimension that the type does not have is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub(super) kind: MemObjectType,
    pub(super) extent: [usize; 3],
    pub(super) pixel_bytes: usize,
}

/// How many coordinates a pixel of this type of image has; `None` if it is not an image.
pub(super) fn rank(kind: MemObjectType) -> Option<usize> {
    match kind {
        MemObjectType::Image1d | MemObjectType::Image1dBuffer => Some(1),
        MemObjectType::Image2d | MemObjectType::Image1dArray => Some(2),
        MemObjectType::Image3d | MemObjectType::Image2dArray => Some(3),
        MemObjectType::Buffer | MemObjectType::Pipe => None,
    }
}

impl Shape {
    /// A shape that is not empty, and whose size in bytes fits a `usize`.
    pub(super) fn new(
        call: &str,
        kind: MemObjectType,
        extent: [usize; 3],
        pixel_bytes: usize,
    ) -> Result<Self> {
        let shape = Self { kind, extent, pixel_bytes };
        let problem =
            match (rank(kind), extent.into_iter().try_fold(pixel_bytes, usize::checked_mul)) {
                (None, _) => "that is not a type of image",
                (Some(rank), _) if extent[rank..].iter().any(|&len| len != 1) => {
                    "that type has fewer dimensions"
                }
                (_, Some(0)) => "no dimension may be 0",
                (_, None) => "the size in bytes overflows",
                _ => return Ok(shape),
            };
        Err(Error::invalid(call, format!("{shape}: {problem}")))
    }

    /// How many elements `T` make a pixel, if that is a whole number.
    pub(super) fn pixel_len<T>(self, call: &str) -> Result<usize> {
        let (pixel, element) = (self.pixel_bytes, size_of::<T>());
        if pixel.is_multiple_of(element) {
            return Ok(pixel / element);
        }
        Err(Error::invalid(
            call,
            format!("a pixel of {pixel} bytes is no whole number of elements of {element} bytes"),
        ))
    }

    pub(super) fn whole(self) -> ImageRegion {
        ImageRegion { image: self, origin: [0; 3], size: self.extent }
    }

    /// The region at `origin`; without a size, all that follows it.
    pub(super) fn region(
        self,
        call: &str,
        origin: [usize; 3],
        size: Option<[usize; 3]>,
    ) -> Result<ImageRegion> {
        let rest = [0, 1, 2].map(|axis| self.extent[axis].saturating_sub(origin[axis]));
        let size = size.unwrap_or(rest);
        if (0..3).all(|axis| (1..=rest[axis]).contains(&size[axis])) {
            return Ok(ImageRegion { image: self, origin, size });
        }
        Err(Error::invalid(
            call,
            format!("the region {size:?} at {origin:?} is empty or outside the {self}"),
        ))
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} of {:?} pixels of {} bytes", self.kind, self.extent, self.pixel_bytes)
    }
}

/// A box of pixels that is not empty and lies inside its image. [`Image::region`] makes one.
///
/// [`Image::region`]: super::Image::region
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageRegion {
    pub(super) image: Shape,
    origin: [usize; 3],
    size: [usize; 3],
}

impl ImageRegion {
    /// The first pixel.
    pub fn origin(&self) -> &[usize; 3] {
        &self.origin
    }

    /// The width, height and depth in pixels.
    pub fn size(&self) -> &[usize; 3] {
        &self.size
    }

    /// The size of the pixels with nothing between them. It is at most the image's, so it fits.
    pub fn bytes(&self) -> usize {
        self.size.iter().product::<usize>() * self.image.pixel_bytes
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let starts_before_end =
            |a: &Self, b: &Self| (0..3).all(|i| a.origin[i] < b.origin[i] + b.size[i]);
        starts_before_end(self, other) && starts_before_end(other, self)
    }

    /// Divides the region into boxes of at most `max_pixels`, which is not 0. The first is the
    /// largest.
    pub(super) fn tiles(self, max_pixels: usize) -> impl Iterator<Item = Self> {
        let tiles = Tiles::new(self.size, max_pixels);
        (0..tiles.count()).map(move |index| self.part(tiles.get(index)))
    }

    /// The box of `size` pixels that starts at `start` in this one, and lies inside it.
    pub(super) fn part(self, [start, size]: [[usize; 3]; 2]) -> Self {
        Self { origin: [0, 1, 2].map(|axis| self.origin[axis] + start[axis]), size, ..self }
    }

    /// The pixels in a row, the rows and the slices. The layers of a 1D array are slices of one
    /// row, although they are counted in `size[1]`.
    fn rows_and_slices(&self) -> [usize; 3] {
        match (self.image.kind, self.size) {
            (MemObjectType::Image1dArray, [width, layers, _]) => [width, 1, layers],
            (_, size) => size,
        }
    }

    /// Lays the region out in linear memory. A pitch of 0 means no gaps.
    pub(crate) fn layout(
        &self,
        call: &str,
        row_pitch: usize,
        slice_pitch: usize,
    ) -> Result<PixelLayout> {
        let refuse = |problem: String| {
            let size = self.size;
            let given =
                format!("row pitch {row_pitch} and slice pitch {slice_pitch} for {size:?} pixels");
            Error::invalid(call, format!("{given}: {problem}"))
        };
        let overflow = || refuse("the size in bytes overflows".into());
        let at_least = |given: usize, least: usize, name: &str| match given {
            0 => Ok(least),
            _ if given >= least => Ok(given),
            _ => Err(refuse(format!("the {name} pitch must be at least {least} bytes"))),
        };

        let [width, rows, slices] = self.rows_and_slices();
        let row_bytes = width * self.image.pixel_bytes;
        let row = at_least(row_pitch, row_bytes, "row")?;
        let slice = at_least(slice_pitch, row.checked_mul(rows).ok_or_else(overflow)?, "slice")?;
        let padded = slice.checked_mul(slices).ok_or_else(overflow)?;
        let span = padded - slice + row * (rows - 1) + row_bytes;
        Ok(PixelLayout { region: *self, row_pitch: row, slice_pitch: slice, span, padded })
    }
}

/// Where the pixels of a region lie in linear memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PixelLayout {
    pub(super) region: ImageRegion,
    pub(super) row_pitch: usize,
    pub(super) slice_pitch: usize,
    span: usize,
    /// The size with the gaps after the last row and slice, which creating an image may read.
    pub(super) padded: usize,
}

impl PixelLayout {
    /// The bytes from the first pixel to the end of the last.
    pub(crate) fn span(&self) -> usize {
        self.span
    }

    /// The pixels at `host`.
    pub(super) fn rows(&self, host: *mut c_void) -> Rows {
        let ImageRegion { image, size, .. } = self.region;
        let row = if image.kind == MemObjectType::Image1dArray {
            self.slice_pitch
        } else {
            self.row_pitch
        };
        Rows { start: Raw(host), unit: image.pixel_bytes, size, pitches: [row, self.slice_pitch] }
    }

    /// The pixels at `host`, without their gaps.
    ///
    /// # Safety
    /// `host` points to the span.
    pub(super) unsafe fn pack(&self, host: *const u8) -> Vec<u8> {
        let (rows, mut packed) = (self.rows(host.cast_mut().cast()), vec![0; self.region.bytes()]);
        // SAFETY: each row lies inside the span, and elements have no uninitialised bytes.
        unsafe {
            rows.copy(
                Direction::Write,
                [[0; 3], rows.size],
                0..packed.len(),
                packed.as_mut_ptr(),
                std::ptr::copy_nonoverlapping,
            )
        };
        packed
    }

    /// Refuses memory of `available` bytes if these pixels need more.
    pub(super) fn check_room(&self, call: &str, needed: usize, available: usize) -> Result<()> {
        if needed <= available {
            return Ok(());
        }
        let (size, pixel, row) = (self.region.size, self.region.image.pixel_bytes, self.row_pitch);
        let pixels = format!("{size:?} pixels of {pixel} bytes with a row pitch of {row}");
        Err(Error::invalid(
            call,
            format!("{pixels} need {needed} bytes, but the memory given has {available}"),
        ))
    }

    /// The row and slice pitch to give a driver. One that places no pixel is 0, so that a driver has
    /// nothing to multiply beyond the span.
    pub(super) fn driver_pitches(&self) -> [usize; 2] {
        match (self.region.image.kind, self.region.size) {
            _ if self.span == self.region.bytes() => [0, 0],
            // Drivers differ in which of the two they step by.
            (MemObjectType::Image1dArray, _) => [self.slice_pitch; 2],
            (_, [_, _, 1]) => [self.row_pitch, 0],
            _ => [self.row_pitch, self.slice_pitch],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_cover_a_region_once_within_their_bound() {
        let shape = Shape::new("test", MemObjectType::Image3d, [9, 6, 5], 4).unwrap();
        let region = shape.region("test", [2, 1, 1], Some([5, 4, 3])).unwrap();
        for max_pixels in 1..=64 {
            let tiles: Vec<_> = region.tiles(max_pixels).collect();
            assert_eq!(tiles.iter().map(ImageRegion::bytes).sum::<usize>(), region.bytes());
            for (index, tile) in tiles.iter().enumerate() {
                assert!(tile.bytes() <= tiles[0].bytes() && tile.bytes() <= max_pixels * 4);
                assert!((0..3).all(|i| tile.origin[i] >= region.origin[i]));
                assert!((0..3).all(|i| tile.origin[i] + tile.size[i] <= region.origin[i] + region.size[i]));
                assert!(!tiles[..index].iter().any(|earlier| earlier.overlaps(tile)));
            }
        }
    }
}

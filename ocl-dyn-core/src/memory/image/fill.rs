//! Filling a region of an image.

use super::place::Place;
use super::region::Shape;
use super::{Image, ImageRegion};
use crate::base::CommandType;
use crate::base::ffi::Function;
use crate::base::{ImageColor, ImageFormat};
use crate::base::{OclPrm, Result};
use crate::device::handle::{Handle, Raw};
use crate::order::enqueue::{Call, Zeroer, issue};
use crate::order::{Event, Submission};

const CALL: &str = "clEnqueueFillImage";

/// The most memory that a fill by copies takes, on the host and on the device.
const TILE_BYTES: usize = 1 << 20;

impl Image {
    /// Gives each pixel of `region` this colour, converted to the image's format.
    pub fn fill_color(
        &self,
        on: Submission<'_>,
        region: ImageRegion,
        color: ImageColor,
    ) -> Result<Event> {
        self.check_region(CALL, region)?;
        let format = self.format()?;
        let (image, pixel) = (self.clone(), color.encode(CALL, format)?);
        // SAFETY: the image is live, the region is its own, and `pixel` is `color` in its format.
        on.enqueue((CALL, CommandType::FillImage), [self.writing(region)], move |call| unsafe {
            fill(call, image.place(region), format, region, color, &pixel)
        })
    }

    /// Stores `value`, with no conversion, in every element of the pixels of `region`.
    pub fn fill_with<T: OclPrm>(
        &self,
        on: Submission<'_>,
        region: ImageRegion,
        value: T,
    ) -> Result<Event> {
        self.check_region(CALL, region)?;
        let (image, pixel) = (self.clone(), vec![value; self.pixel_len::<T>(CALL)?]);
        // SAFETY: the image is live, the region is its own, and `pixel` has the size of one.
        on.enqueue((CALL, CommandType::FillImage), [self.writing(region)], move |call| unsafe {
            fill_by_copies(call, image.place(region), region, &pixel)
        })
    }
}

/// What zeroes the new image `handle`.
pub(super) fn zeroer(handle: &Handle, format: ImageFormat, shape: Shape) -> Zeroer {
    let image = Raw(handle.as_ptr());
    Box::new(move |call| {
        let (image, pixel) = (image, vec![0_u8; shape.pixel_bytes]);
        let (place, whole) = (Place::Image(image.0, [0; 3]), shape.whole());
        // SAFETY: a zeroer runs only while a view is in use, and each keeps this image alive. Zero
        // has the same bits as each kind of colour, and in every format.
        unsafe {
            // A driver need not write the bits that belong to no channel.
            match format.has_unused_bits() {
                true => fill_by_copies(call, place, whole, &pixel),
                false => fill(call, place, format, whole, ImageColor::Uint([0; 4]), &pixel),
            }
        }
    })
}

/// # Safety
/// `place` is that of `region` in a live image of `format`, and `pixel` is `color` in that format.
unsafe fn fill(
    call: &mut Call<'_>,
    place: Place,
    format: ImageFormat,
    region: ImageRegion,
    color: ImageColor,
    pixel: &[u8],
) -> Result<()> {
    let context = call.context();
    let is_native = context.supports(Function::clEnqueueFillImage)
        && !context.fills_wrongly(region.image.kind, format, color);
    // SAFETY: the caller's promise. The driver copies the colour in the call.
    unsafe {
        match place {
            Place::Image(image, origin) if is_native => {
                let (color, origin, size) =
                    (color.aligned(), origin.as_ptr(), region.size().as_ptr());
                issue!(call, clEnqueueFillImage(image, (&raw const color).cast(), origin, size))
            }
            _ => fill_by_copies(call, place, region, pixel),
        }
    }
}

/// Copies one buffer of repeated pixels to each tile of the region.
///
/// # Safety
/// `place` is that of `region` in a live image, and `pixel` has the size of one of its pixels.
pub(super) unsafe fn fill_by_copies<T: OclPrm>(
    call: &mut Call<'_>,
    place: Place,
    region: ImageRegion,
    pixel: &[T],
) -> Result<()> {
    let pixels = (region.bytes().min(TILE_BYTES) / size_of_val(pixel)).max(1);
    let seed = call.scratch(&pixel.repeat(pixels))?;
    call.expect_several();
    // SAFETY: a tile lies inside the image and is no larger than the seed, which the driver keeps
    // while a command needs it.
    region.tiles(pixels).try_for_each(|tile| unsafe {
        Place::Buffer(seed.as_ptr(), 0).copy_to(call, place.of_tile(region, tile), tile)
    })
}

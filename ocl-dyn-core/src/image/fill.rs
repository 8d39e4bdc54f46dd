//! Filling a region of an image.

use super::region::Shape;
use super::{Image, ImageColor, ImageFormat, ImageRegion};
use crate::enqueue::{Call, Zeroer, issue};
use crate::ffi::{Function, cl_mem};
use crate::handle::{Handle, Raw};
use crate::{Event, Mem, MemFlags, OclPrm, Result, Submission};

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
        let pixel = color.encode(CALL, format)?;
        // SAFETY: the image is live, the region is its own, and `pixel` is `color` in its format.
        on.enqueue(CALL, [self.writing(region)], |call| unsafe {
            fill(call, self.raw(), format, region, color, &pixel)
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
        let pixel = vec![value; self.pixel_len::<T>(CALL)?];
        // SAFETY: the image is live, the region is its own, and `pixel` has the size of one.
        on.enqueue(CALL, [self.writing(region)], |call| unsafe {
            fill_by_copies(call, self.raw(), region, &pixel)
        })
    }
}

/// What zeroes the new image `handle`.
pub(super) fn zeroer(handle: &Handle, format: ImageFormat, shape: Shape) -> Zeroer {
    let image = Raw(handle.as_ptr());
    Box::new(move |call| {
        let (image, pixel) = (image, vec![0_u8; shape.pixel_bytes]);
        // SAFETY: a zeroer runs only while a view is in use, and each keeps this image alive. Zero
        // has the same bits as each kind of colour, and in every format.
        unsafe {
            // A driver need not write the bits that belong to no channel.
            match format.has_unused_bits() {
                true => fill_by_copies(call, image.0, shape.whole(), &pixel),
                false => {
                    fill(call, image.0, format, shape.whole(), ImageColor::Uint([0; 4]), &pixel)
                }
            }
        }
    })
}

/// # Safety
/// `image` is live, `region` and `format` are its own, and `pixel` is `color` in that format.
unsafe fn fill(
    call: &mut Call<'_>,
    image: cl_mem,
    format: ImageFormat,
    region: ImageRegion,
    color: ImageColor,
    pixel: &[u8],
) -> Result<()> {
    let (context, [origin, size]) = (call.context(), region.as_ptrs());
    // SAFETY: the caller's promise. The driver copies the colour in the call.
    unsafe {
        if context.supports(Function::clEnqueueFillImage)
            && !context.fills_wrongly(region.image.kind, format)
        {
            let color = color.aligned();
            issue!(call, clEnqueueFillImage(image, (&raw const color).cast(), origin, size))
        } else {
            fill_by_copies(call, image, region, pixel)
        }
    }
}

/// Copies one buffer of repeated pixels to each tile of the region.
///
/// # Safety
/// `image` is live, `region` is its own, and `pixel` has the size of one of its pixels.
unsafe fn fill_by_copies<T: OclPrm>(
    call: &mut Call<'_>,
    image: cl_mem,
    region: ImageRegion,
    pixel: &[T],
) -> Result<()> {
    let pixels = (region.bytes().min(TILE_BYTES) / size_of_val(pixel)).max(1);
    let seed = Mem::from_slice(call.context(), MemFlags::READ_ONLY, &pixel.repeat(pixels))?;
    call.expect_several();
    region.tiles(pixels).try_for_each(|tile| {
        let [origin, size] = tile.as_ptrs();
        // SAFETY: the tile lies inside the image and is no larger than the seed, which the driver
        // keeps while a command needs it.
        unsafe { issue!(call, clEnqueueCopyBufferToImage(seed.raw(), image, 0, origin, size)) }
    })
}

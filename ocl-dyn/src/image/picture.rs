//! The pictures of the `image` crate.

use std::borrow::Cow;
use std::ops::Deref;

use image::{ImageBuffer, Luma, LumaA, Pixel, Primitive, Rgb, Rgba};

use super::{Image, ImageBuilder};
use crate::core::{ImageChannelDataType, ImageChannelOrder, ImageFormat};
use crate::{Error, OclPrm, Result};

/// A pixel of the `image` crate: `Luma`, `LumaA`, `Rgb` or `Rgba` of `u8`, `u16` or `f32`.
///
/// Kernels read each channel as a float, and integers as 0 to 1. Grey is in `x`, and its alpha in `y`.
/// Devices have no plain RGB, so it is stored with an opaque alpha.
pub trait PicturePixel: Pixel<Subpixel: OclPrm> {
    /// The format of its images.
    const FORMAT: ImageFormat;
}

macro_rules! pixels {
    ($($Pixel:ident $order:ident),+) => {$(
        pixels!(@ $Pixel $order: u8 UnormInt8, u16 UnormInt16, f32 Float);
    )+};
    (@ $Pixel:ident $order:ident: $($Channel:ident $data_type:ident),+) => {$(
        impl PicturePixel for $Pixel<$Channel> {
            const FORMAT: ImageFormat =
                ImageFormat::new(ImageChannelOrder::$order, ImageChannelDataType::$data_type);
        }
    )+};
}

pixels!(Luma R, LumaA Rg, Rgb Rgba, Rgba Rgba);

/// The channels of `picture`, as a device stores them.
fn stored<P: PicturePixel, C: Deref<Target = [P::Subpixel]>>(
    picture: &ImageBuffer<P, C>,
) -> Cow<'_, [P::Subpixel]> {
    let pixels = picture.width() as usize * picture.height() as usize;
    // The container may be longer than the picture.
    let channels = &picture.as_raw()[..pixels * usize::from(P::CHANNEL_COUNT)];
    if P::CHANNEL_COUNT != 3 {
        return channels.into();
    }
    let opaque = P::Subpixel::DEFAULT_MAX_VALUE;
    let pixels =
        channels.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, opaque]);
    Vec::from_iter(pixels).into_flattened().into()
}

impl<'a, T: OclPrm> ImageBuilder<'a, T> {
    /// Sets the size, the [format](PicturePixel) and the contents from a picture.
    ///
    /// ```
    /// # let queue = ocl_dyn::ProQue::builder().src("kernel void k() {}").build()?.queue().clone();
    /// let picture = image::RgbImage::from_pixel(2, 1, image::Rgb([255, 128, 0]));
    /// let image = ocl_dyn::Image::builder().queue(queue).copy_picture(&picture).build()?;
    /// assert_eq!(image.to_picture()?, picture);
    /// # Ok::<(), ocl_dyn::Error>(())
    /// ```
    pub fn copy_picture<P, C>(self, picture: &'a ImageBuffer<P, C>) -> Self
    where
        P: PicturePixel<Subpixel = T>,
        C: Deref<Target = [T]>,
    {
        self.dims(picture.dimensions()).image_format(P::FORMAT).copy_elements(stored(picture))
    }
}

impl<T: OclPrm> Image<T> {
    /// Replaces the whole image with a picture of its size and [format](PicturePixel).
    pub fn write_picture<P, C>(&self, picture: &ImageBuffer<P, C>) -> Result<()>
    where
        P: PicturePixel<Subpixel = T>,
        C: Deref<Target = [T]>,
    {
        const CALL: &str = "Image::write_picture";
        let (own, given) = (self.picture_size::<P>(CALL)?, picture.dimensions());
        if own != given {
            let problem = format!("the picture's size is {given:?}, and the image's is {own:?}");
            return Err(Error::invalid(CALL, problem));
        }
        self.write(&stored(picture)).enq()
    }

    /// Reads the whole image as a picture of its [format](PicturePixel). `Rgb` leaves out the alpha.
    pub fn to_picture<P: PicturePixel<Subpixel = T>>(&self) -> Result<ImageBuffer<P, Vec<T>>> {
        const CALL: &str = "Image::to_picture";
        let (width, height) = self.picture_size::<P>(CALL)?;
        let mut channels = self.to_vec()?;
        if P::CHANNEL_COUNT == 3 {
            let pixels =
                channels.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]);
            channels = Vec::from_iter(pixels).into_flattened();
        }
        ImageBuffer::from_raw(width, height, channels)
            .ok_or_else(|| Error::invalid(CALL, "the image is too large for a picture"))
    }

    /// The width and the height, if the image can be a picture of `P`.
    fn picture_size<P: PicturePixel>(&self, call: &str) -> Result<(u32, u32)> {
        let (format, wanted) = (self.format().map_err(crate::core::Error::from)?, P::FORMAT);
        let problem = match self.as_core_image().extent().map(u32::try_from) {
            _ if format != wanted => {
                format!("the image has {format:?}, and the picture {wanted:?}")
            }
            [Ok(width), Ok(height), Ok(1)] => return Ok((width, height)),
            _ => format!("an image of the size {:?} is no picture", self.dims()),
        };
        Err(Error::invalid(call, problem))
    }
}

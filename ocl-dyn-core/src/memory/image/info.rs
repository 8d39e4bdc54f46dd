//! The queries of an image.

use super::Image;
use crate::base::ffi;
use crate::base::{ImageFormat, ImageFormatParseResult};
use crate::device::info::{Answer, Fault, Query, info_table};
use crate::memory::Mem;

info_table! {
    /// What can be asked about an image.
    ImageInfo => ImageInfoResult;
    Image::info() = |image| clGetImageInfo(image.raw()), gate image.context();

    /// Its format.
    Format(ImageFormatParseResult) = CL_IMAGE_FORMAT;
    /// The size of a pixel in bytes.
    ElementSize(usize) = CL_IMAGE_ELEMENT_SIZE;
    /// The distance between rows in the driver's storage, in bytes.
    RowPitch(usize) = CL_IMAGE_ROW_PITCH, fn row_pitch;
    /// The distance between slices or layers in the driver's storage, in bytes; 0 if it has none.
    SlicePitch(usize) = CL_IMAGE_SLICE_PITCH, fn slice_pitch;
    /// Its width in pixels.
    Width(usize) = CL_IMAGE_WIDTH;
    /// Its height in pixels; 0 if it has none.
    Height(usize) = CL_IMAGE_HEIGHT;
    /// Its depth in pixels; 0 if it has none.
    Depth(usize) = CL_IMAGE_DEPTH;
    /// Its number of layers; 0 if it is no array.
    ArraySize(usize) = CL_IMAGE_ARRAY_SIZE, since V1_2;
    /// Its [parent](Mem::parent).
    Buffer(Option<Mem>) = CL_IMAGE_BUFFER, since V1_2, with |image, _| Ok(image.parent().cloned());
    /// Its number of mipmap levels; 0 for a plain image.
    NumMipLevels(u32) = CL_IMAGE_NUM_MIP_LEVELS, since V1_2;
    /// Its number of samples a pixel; 0 for a plain image.
    NumSamples(u32) = CL_IMAGE_NUM_SAMPLES, since V1_2;
}

impl Answer for ImageFormatParseResult {
    fn read(query: &Query<'_>) -> Result<Self, Fault> {
        let [a, b, c, d, data_type @ ..] = query.array::<8>()?;
        Ok(ImageFormat::from_raw(ffi::cl_image_format {
            image_channel_order: u32::from_ne_bytes([a, b, c, d]),
            image_channel_data_type: u32::from_ne_bytes(data_type),
        }))
    }
}

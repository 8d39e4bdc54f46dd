//! Pixel formats.

use std::fmt;

use crate::base::ffi::{cl_channel_order, cl_channel_type, cl_image_format};
use crate::base::{Error, ImageChannelDataType as Data, ImageChannelOrder as Order, Result};

/// The channels of a pixel and how they are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageFormat {
    /// The channels, in their order in memory.
    pub channel_order: Order,
    /// How they are stored.
    pub channel_data_type: Data,
}

/// A format with a code that has no name here, as a vendor's own formats do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageFormatParseError {
    /// The channel order has this code.
    UnknownImageChannelOrder(cl_channel_order),
    /// The channel data type has this code.
    UnknownImageChannelDataType(cl_channel_type),
}

impl fmt::Display for ImageFormatParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, code) = match self {
            Self::UnknownImageChannelOrder(code) => ("order", code),
            Self::UnknownImageChannelDataType(code) => ("data type", code),
        };
        write!(f, "unknown image channel {what} {code:#x}")
    }
}

impl std::error::Error for ImageFormatParseError {}

/// A format that a driver reported: named, or kept as a number.
pub type ImageFormatParseResult = std::result::Result<ImageFormat, ImageFormatParseError>;

impl From<ImageFormatParseError> for Error {
    fn from(error: ImageFormatParseError) -> Self {
        Self::unsupported("the image's format", error)
    }
}

impl ImageFormat {
    /// The format with this order and data type.
    pub const fn new(order: Order, data_type: Data) -> Self {
        Self { channel_order: order, channel_data_type: data_type }
    }

    /// Four channels of [`SnormInt8`](Data::SnormInt8): the default of an image builder.
    pub const fn new_rgba() -> Self {
        Self::new(Order::Rgba, Data::SnormInt8)
    }

    /// Names the two codes.
    pub fn from_raw(raw: cl_image_format) -> ImageFormatParseResult {
        use ImageFormatParseError::*;
        let (order, data_type) = (raw.image_channel_order, raw.image_channel_data_type);
        Ok(Self::new(
            Order::from_code(order).ok_or(UnknownImageChannelOrder(order))?,
            Data::from_code(data_type).ok_or(UnknownImageChannelDataType(data_type))?,
        ))
    }

    /// [`from_raw`](Self::from_raw) for each entry.
    pub fn list_from_raw(list: Vec<cl_image_format>) -> Vec<ImageFormatParseResult> {
        list.into_iter().map(Self::from_raw).collect()
    }

    /// The C form.
    pub const fn to_raw(&self) -> cl_image_format {
        cl_image_format {
            image_channel_order: self.channel_order.code(),
            image_channel_data_type: self.channel_data_type.code(),
        }
    }

    /// A C format with both codes zero, for a driver to fill in.
    pub const fn new_raw() -> cl_image_format {
        cl_image_format { image_channel_order: 0, image_channel_data_type: 0 }
    }

    /// The size of one pixel in bytes.
    pub const fn pixel_bytes(&self) -> usize {
        let channel_bytes = match self.channel_data_type {
            Data::UnormShort565 | Data::UnormShort555 => return 2,
            Data::UnormInt101010 | Data::UnormInt101010_2 | Data::UnormInt24 => return 4,
            Data::SnormInt8 | Data::UnormInt8 | Data::SignedInt8 | Data::UnsignedInt8 => 1,
            Data::SnormInt16 | Data::UnormInt16 | Data::SignedInt16 | Data::UnsignedInt16 => 2,
            Data::HalfFloat => 2,
            Data::SignedInt32 | Data::UnsignedInt32 | Data::Float => 4,
        };
        channel_bytes * self.channels().len()
    }

    /// One letter for each stored channel: the colour component that it holds, or `x` for none.
    pub(crate) const fn channels(&self) -> &'static [u8] {
        match self.channel_order {
            Order::R | Order::Intensity | Order::Luminance | Order::Depth => b"r",
            Order::A => b"a",
            Order::Rg => b"rg",
            Order::Ra => b"ra",
            Order::Rx | Order::DepthStencil => b"rx",
            Order::Rgb | Order::Srgb => b"rgb",
            Order::Rgx => b"rgx",
            Order::Rgba | Order::Srgba => b"rgba",
            Order::Bgra | Order::Sbgra => b"bgra",
            Order::Argb => b"argb",
            Order::Abgr => b"abgr",
            Order::Rgbx | Order::Srgbx => b"rgbx",
        }
    }

    /// Whether a pixel has bits that belong to no channel.
    pub(crate) fn has_unused_bits(&self) -> bool {
        let unused = [Data::UnormShort555, Data::UnormInt101010, Data::UnormInt24];
        self.channels().contains(&b'x') || unused.contains(&self.channel_data_type)
    }

    /// Refuses a driver's size of a pixel if it is not ours, by which the host's memory is checked.
    pub(crate) fn check_pixel_bytes(&self, bytes: usize) -> Result<()> {
        match self.pixel_bytes() {
            ours if ours == bytes => Ok(()),
            ours => Err(Error::bad_answer(
                "clGetImageInfo",
                format!("a pixel of {self} has {ours} bytes, not {bytes} bytes"),
            )),
        }
    }

    /// Refuses a packed data type with an order that it does not pack. Drivers would disagree on
    /// the size of such a pixel.
    pub(crate) fn check(&self, call: &str) -> Result<()> {
        let orders: &[Order] = match self.channel_data_type {
            Data::UnormShort565 | Data::UnormShort555 | Data::UnormInt101010 => {
                &[Order::Rgb, Order::Rgbx]
            }
            Data::UnormInt101010_2 => &[Order::Rgba],
            Data::UnormInt24 => &[Order::Depth, Order::DepthStencil],
            _ => return Ok(()),
        };
        if orders.contains(&self.channel_order) {
            return Ok(());
        }
        Err(Error::invalid(
            call,
            format!("{self} is no format: that data type needs an order in {orders:?}"),
        ))
    }
}

impl fmt::Display for ImageFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}/{:?}", self.channel_order, self.channel_data_type)
    }
}

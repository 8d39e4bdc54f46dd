//! Images.

mod color;
mod format;
mod handle;
mod region;
mod support;

pub use color::ImageColor;
pub use format::{ImageFormat, ImageFormatParseError, ImageFormatParseResult};
pub(crate) use handle::ImageSpec;
pub use region::{ImageRegion, PixelLayout};

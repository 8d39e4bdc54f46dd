//! Images.

mod color;
mod format;
mod region;
mod support;

pub use color::ImageColor;
pub use format::{ImageFormat, ImageFormatParseError, ImageFormatParseResult};
pub use region::{ImageRegion, PixelLayout};

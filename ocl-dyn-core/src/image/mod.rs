//! Images.

mod color;
mod copy;
mod create;
mod descriptor;
mod fill;
mod format;
mod handle;
mod info;
mod map;
mod place;
mod region;
mod support;
mod transfer;

pub use color::ImageColor;
pub use descriptor::ImageDescriptor;
pub use format::{ImageFormat, ImageFormatParseError, ImageFormatParseResult};
pub use handle::Image;
pub(crate) use handle::ImageSpec;
pub use info::{ImageInfo, ImageInfoResult};
pub use region::ImageRegion;

//! Images.

mod copy;
mod create;
mod descriptor;
mod fill;
mod handle;
mod info;
mod map;
mod place;
mod region;
mod support;
mod transfer;

pub use descriptor::ImageDescriptor;
pub use handle::Image;
pub(crate) use handle::ImageSpec;
pub use info::{ImageInfo, ImageInfoResult};
pub use region::ImageRegion;

//! Images, and the commands on them.

mod builder;
mod cmd;
mod handle;
#[cfg(feature = "image")]
mod picture;

pub use builder::ImageBuilder;
pub use cmd::{ImageCmd, ImageCmdKind};
pub use handle::Image;
#[cfg(feature = "image")]
pub use picture::PicturePixel;

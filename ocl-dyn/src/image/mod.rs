//! Images, and the commands on them.

mod builder;
mod cmd;
mod handle;

pub use builder::ImageBuilder;
pub use cmd::{ImageCmd, ImageCmdKind};
pub use handle::Image;

//! Platforms: finding them, asking about them, and choosing one.

mod default;
mod id;
mod info;
mod interned;
mod list;

pub(crate) use default::variable;
pub use default::{
    default_device, default_device_type, default_devices, default_platform, default_platform_idx,
    find_device, no_device_error,
};
pub use id::PlatformId;
pub use info::{PlatformInfo, PlatformInfoResult};
pub(crate) use interned::{Interned, Interner};
pub(crate) use list::list_handles;

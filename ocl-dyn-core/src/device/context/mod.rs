//! Contexts: making them, sharing them, and hearing from them.

mod callbacks;
mod create;
mod handle;
mod info;
mod pointers;
mod properties;
pub(crate) mod slots;

pub use callbacks::{CreateContextCallbackFn, ErrorCallback, UserDataPtr};
pub use handle::Context;
pub use info::{ContextInfo, ContextInfoResult};
pub use pointers::{ClContextPtr, ClDeviceIdPtr, ClPlatformIdPtr};
pub use properties::{ContextProperties, ContextPropertyValue};

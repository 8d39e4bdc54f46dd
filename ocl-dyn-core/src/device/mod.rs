//! The second floor: platforms, devices and contexts, their queries, and the faults of drivers.

pub(crate) mod context;
pub(crate) mod delayed_release;
#[expect(clippy::module_inception, reason = "the floor is named for its main object")]
pub(crate) mod device;
pub(crate) mod gate;
pub(crate) mod handle;
pub(crate) mod info;
pub(crate) mod platform;
pub(crate) mod quirks;
pub(crate) mod reported;

pub use context::{
    ClContextPtr, ClDeviceIdPtr, ClPlatformIdPtr, Context, ContextInfo, ContextInfoResult,
    ContextProperties, ContextPropertyValue, CreateContextCallbackFn, ErrorCallback, UserDataPtr,
};
pub use device::{
    DeviceId, DeviceInfo, DeviceInfoResult, DotProductAcceleration, DotProductCapabilities,
    Partition, Timestamps,
};
pub(crate) use info::if_offered;
pub use platform::{
    PlatformId, PlatformInfo, PlatformInfoResult, default_device, default_device_type,
    default_devices, default_platform, default_platform_idx, find_device,
};
pub use reported::ClVersions;

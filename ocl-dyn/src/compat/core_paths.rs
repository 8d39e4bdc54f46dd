//! What has its home elsewhere, and is found in [`core`](crate::core) too.

pub use ocl_dyn_core::{
    ContextProperties, ImageDescriptor, ImageFormat, OclPrm, OclScl, OclVec, error,
    internal::flag_sets::*, internal::vectors::*,
};

pub use crate::{enums::of_core::*, util};

/// The same items, by kind.
pub mod types {
    /// Handles and their traits.
    pub mod abs {
        pub use crate::core::{
            AsMem, ClContextPtr, ClDeviceIdPtr, ClNullEventPtr, ClPlatformIdPtr, ClVersions,
            ClWaitListPtr, CommandQueue, Context, DeviceId, Event, Kernel, Mem, PlatformId,
            Program, Sampler,
        };
    }

    /// Codes, queries and answers.
    pub mod enums {
        pub use crate::enums::of_core::*;
    }

    /// Plain values.
    pub mod structs {
        pub use crate::core::{
            ArgVal, ContextProperties, ContextPropertyValue, ImageDescriptor, ImageFormat,
            ImageFormatParseError, ImageFormatParseResult, OpenclVersion,
        };
    }
}

//! The other paths at which code that was written for `ocl` finds items.

/// Rounding lengths and printing slices.
pub mod util {
    pub use crate::slices::{padded_len, print_simple, print_slice, print_val_range};
}

#[doc(hidden)]
pub mod types {
    pub mod abs {
        pub use crate::{
            AsMem, ClContextPtr, ClDeviceIdPtr, ClNullEventPtr, ClPlatformIdPtr, ClVersions,
            ClWaitListPtr, CommandQueue, Context, DeviceId, Event, Kernel, Mem, PlatformId,
            Program, Sampler,
        };
    }

    pub mod enums {
        pub use crate::{
            CommandQueueInfoResult, ContextInfoResult, DeviceInfoResult, EventInfoResult,
            ImageInfoResult, KernelArgInfoResult, KernelInfoResult, KernelWorkGroupInfoResult,
            MemInfoResult, PlatformInfoResult, ProfilingInfoResult, ProgramBuildInfoResult,
            ProgramInfoResult, SamplerInfoResult,
        };
    }

    pub mod structs {
        pub use crate::{
            ArgVal, ContextProperties, ContextPropertyValue, ImageDescriptor, ImageFormat,
            ImageFormatParseError, ImageFormatParseResult, OpenclVersion,
        };
    }
}

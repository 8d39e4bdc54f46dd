//! The conversions between a wrapper and its handle, and the methods that it passes on.

/// Implements `as_core`, `Deref`, `AsRef` and `From` both ways for a one-field wrapper.
macro_rules! wraps_core {
    ($Wrapper:ident($Core:ty)) => {
        impl $Wrapper {
            /// The handle of [`core`](crate::core) that this wraps.
            #[inline]
            pub fn as_core(&self) -> &$Core {
                &self.0
            }
        }

        impl std::ops::Deref for $Wrapper {
            type Target = $Core;

            #[inline]
            fn deref(&self) -> &$Core {
                &self.0
            }
        }

        impl AsRef<$Wrapper> for $Wrapper {
            fn as_ref(&self) -> &Self {
                self
            }
        }

        impl From<$Core> for $Wrapper {
            fn from(core: $Core) -> Self {
                Self(core)
            }
        }

        impl From<$Wrapper> for $Core {
            fn from(wrapper: $Wrapper) -> Self {
                wrapper.0
            }
        }

        impl From<&$Wrapper> for $Core {
            fn from(wrapper: &$Wrapper) -> Self {
                Clone::clone(&wrapper.0)
            }
        }
    };
}
pub(crate) use wraps_core;

/// Passes methods on to the handle, with this crate's error and with a `Device` for a `DeviceId`.
macro_rules! forward {
    ($(
        $(#[$meta:meta])*
        fn $name:ident(&self $(, $parameter:ident: $Parameter:ty)*) -> $Value:ty;
    )*) => {$(
        $(#[$meta])*
        pub fn $name(&self $(, $parameter: $Parameter)*) -> $crate::Result<$Value> {
            Ok(self.as_core().$name($($parameter.into()),*)?)
        }
    )*};
}
pub(crate) use forward;

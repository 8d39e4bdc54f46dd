//! The enums that stand for OpenCL's numeric codes.
//!
//! Each is fieldless and has the C constant as its discriminant, so `as` casts work.

/// Defines enums from rows of `Variant = C_CONSTANT`. The type after the colon is the code's.
macro_rules! code_enums {
    ($(
        $(#[$meta:meta])*
        pub enum $name:ident: $code:ty {
            $($(#[$variant_meta:meta])* $variant:ident = $constant:ident,)+
        }
    )+) => {$(
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $(
                #[doc = concat!("`", stringify!($constant), "`.")]
                $(#[$variant_meta])*
                $variant = $constant as isize,
            )+
        }

        impl $name {
            /// The variant with this code, or `None` for a code that this crate does not know.
            pub fn from_code(code: $code) -> Option<Self> {
                [$(Self::$variant),+].into_iter().find(|variant| variant.code() == code)
            }

            /// The value of the C constant.
            pub const fn code(self) -> $code {
                self as $code
            }

            /// [`from_code`](Self::from_code) for an `i32`.
            pub fn from_i32(code: i32) -> Option<Self> {
                num_traits::FromPrimitive::from_i32(code)
            }

            /// [`from_code`](Self::from_code) for a `u32`.
            pub fn from_u32(code: u32) -> Option<Self> {
                num_traits::FromPrimitive::from_u32(code)
            }
        }

        impl num_traits::FromPrimitive for $name {
            fn from_i64(code: i64) -> Option<Self> {
                Self::from_code(num_traits::cast(code)?)
            }

            fn from_u64(code: u64) -> Option<Self> {
                Self::from_code(num_traits::cast(code)?)
            }
        }
    )+};
}
pub(crate) use code_enums;

mod command;
mod device;
mod gl;
mod image;
mod program;

pub use command::*;
pub use device::*;
pub use gl::*;
pub use image::*;
pub use program::*;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_round_trip_and_unknown_ones_are_none() {
        assert_eq!(ImageChannelOrder::Rgba as u32, 0x10B5);
        assert_eq!(FilterMode::from_u32(0x1141), Some(FilterMode::Linear));
        assert_eq!(FilterMode::from_code(0x1142), None);
        assert_eq!(ProgramBuildStatus::from_i32(-2), Some(ProgramBuildStatus::Error));
        assert_eq!(ProgramBuildStatus::from_u32(u32::MAX), None);
        assert_eq!(Cbool::from_i32(-1), None);
    }
}

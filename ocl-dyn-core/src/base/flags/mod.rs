//! OpenCL's bit fields.

/// Defines flag sets from rows of `FLAG = C_CONSTANT as FREE_CONSTANT, fn chained_setter;`.
macro_rules! flag_sets {
    ($(
        $(#[$meta:meta])*
        pub struct $name:ident: $bits:ty, default $set:ident::$default:ident $(($($none:tt)*))? {
            $($flag:ident = $constant:ident $(as $free:ident)? $(, fn $setter:ident)?;)+
        }
    )+) => {$(
        bitflags::bitflags! {
            $(#[$meta])*
            #[repr(transparent)]
            #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub struct $name: $bits {
                $(
                    #[doc = concat!("`", stringify!($constant), "`.")]
                    const $flag = $constant as $bits;
                )+
            }
        }

        impl $name {
            /// No flag set.
            pub const fn new() -> Self {
                Self::empty()
            }

            $($(
                #[doc = concat!("Adds [`", stringify!($flag), "`](Self::", stringify!($flag), ").")]
                #[must_use]
                pub const fn $setter(self) -> Self {
                    self.union(Self::$flag)
                }
            )?)+
        }

        impl Default for $name {
            fn default() -> Self {
                $set::$default $(($($none)*))?
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                if self.is_empty() {
                    return f.write_str("(empty)");
                }
                bitflags::parser::to_writer(self, f)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Debug::fmt(self, f)
            }
        }

        $($(
            #[doc = concat!("[`", stringify!($name), "::", stringify!($flag), "`].")]
            pub const $free: $name = $name::$flag;
        )?)+
    )+};
}

mod device;
mod memory;
mod program;

pub(crate) use flag_sets::*;

/// Every flag, for `ocl-dyn` to export together.
pub mod flag_sets {
    pub use super::device::*;
    pub use super::memory::*;
    pub use super::program::*;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn defaults_differ_from_new_where_empty_would_be_useless() {
        assert_eq!(MemFlags::default(), MEM_READ_WRITE);
        assert_eq!(DeviceType::default().bits(), 0xFFFF_FFFF);
        assert!(MemFlags::new().is_empty() && MapFlags::default().is_empty());
    }

    #[test]
    fn text_names_each_flag_and_keeps_unknown_bits() {
        let flags = MemFlags::new().read_only() | MemFlags::from_bits_retain(1 << 40);
        assert_eq!(format!("{flags:?}"), "READ_ONLY | 0x10000000000");
        assert_eq!(MapFlags::new().to_string(), "(empty)");
    }
}

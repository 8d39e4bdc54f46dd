//! Naming a parameter.

use std::borrow::Cow;

/// A parameter of a kernel, by position or by name.
#[derive(Clone, Debug)]
pub enum ArgIdxSpecifier {
    /// By position, from 0.
    Uint(u32),
    /// By the name that [`arg_named`](super::KernelBuilder::arg_named) gave it, or else by its name
    /// in the kernel's signature.
    Str(Cow<'static, str>),
}

macro_rules! specifiers {
    ($($Source:ty: $source:ident => $specifier:expr;)*) => {$(
        impl From<$Source> for ArgIdxSpecifier {
            #[inline(always)]
            fn from($source: $Source) -> Self {
                $specifier
            }
        }
    )*};
}

// No kernel has a parameter at `u32::MAX`.
specifiers! {
    u32: index => Self::Uint(index);
    i32: index => Self::Uint(index.try_into().unwrap_or(u32::MAX));
    usize: index => Self::Uint(index.try_into().unwrap_or(u32::MAX));
    &'static str: name => Self::Str(name.into());
    String: name => Self::Str(name.into());
}

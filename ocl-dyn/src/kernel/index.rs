//! Naming a parameter.

use std::borrow::Cow;

/// A parameter of a kernel, by position or by name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ArgIdxSpecifier<'n> {
    /// By position, from 0.
    Uint(u32),
    /// By the name that [`arg_named`](super::KernelBuilder::arg_named) gave it, or else by its name
    /// in the kernel's signature.
    Str(Cow<'n, str>),
}

macro_rules! specifiers {
    ($($Source:ty: $source:ident => $specifier:expr;)*) => {$(
        impl<'n> From<$Source> for ArgIdxSpecifier<'n> {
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
    &'n str: name => Self::Str(name.into());
    &'n String: name => Self::Str(name.into());
    String: name => Self::Str(name.into());
}

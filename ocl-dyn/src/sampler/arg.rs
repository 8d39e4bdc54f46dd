//! A sampler as a kernel's argument.

use super::Sampler;
use crate::Result;
use crate::core::ArgVal;
use crate::kernel::{ArgIdxSpecifier, ArgValConverter, Kernel, KernelBuilder};

impl From<&Sampler> for ArgValConverter<'_, u8> {
    fn from(sampler: &Sampler) -> Self {
        Self::borrowed(ArgVal::sampler(sampler))
    }
}

/// A sampler cannot be null, so after `None` a launch is an error until one is set.
fn optional<'b>(sampler: Option<&Sampler>) -> ArgValConverter<'b, u8> {
    sampler.map_or_else(|| ArgValConverter::borrowed(ArgVal::unset()), Into::into)
}

impl<'b> KernelBuilder<'b> {
    /// Adds a sampler as the next argument, as [`arg`](Self::arg) does too.
    pub fn arg_sampler(&mut self, sampler: &'b Sampler) -> &mut Self {
        self.arg::<u8, _>(sampler)
    }

    /// Adds a sampler as the next argument, under a name. After `None`, a launch is an error until
    /// one is set.
    pub fn arg_sampler_named(
        &mut self,
        name: &'static str,
        sampler: Option<&'b Sampler>,
    ) -> &mut Self {
        self.arg_named::<u8, _, _>(name, optional(sampler))
    }
}

impl Kernel {
    /// Sets a sampler argument, by name or position. After `None`, a launch is an error until one
    /// is set.
    pub fn set_arg_sampler_named<'n, I: Into<ArgIdxSpecifier<'n>>>(
        &self,
        index: I,
        sampler: Option<&Sampler>,
    ) -> Result<()> {
        self.set_arg::<u8, _, _>(index, optional(sampler))
    }
}

//! A sampler.

use std::fmt;

use crate::core::{self, AddressingMode, FilterMode, SamplerInfo};
use crate::ffi::cl_sampler;
use crate::wrapper::{forward, show_fields, wraps_core};
use crate::{Context, Result};

/// How a kernel reads an image: its coordinates, its edges and its filter.
///
/// It is the argument for a `sampler_t` parameter. Clones are cheap.
///
/// ```
/// use ocl_dyn::enums::{AddressingMode, FilterMode};
/// use ocl_dyn::{Context, Sampler};
///
/// let context = Context::builder().build()?;
/// let sampler = Sampler::new(&context, true, AddressingMode::Repeat, FilterMode::Linear)?;
/// assert_eq!(sampler.filter_mode()?, FilterMode::Linear);
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sampler(core::Sampler);

wraps_core!(Sampler(core::Sampler));

impl Sampler {
    /// Makes a sampler. With `normalize_coords`, coordinates run from 0 to 1 and not in pixels;
    /// [`Repeat`](AddressingMode::Repeat) and [`MirroredRepeat`](AddressingMode::MirroredRepeat)
    /// need that.
    pub fn new(
        context: &Context,
        normalize_coords: bool,
        addressing_mode: AddressingMode,
        filter_mode: FilterMode,
    ) -> Result<Self> {
        Ok(Self(core::Sampler::new(context, normalize_coords, addressing_mode, filter_mode)?))
    }

    /// A sampler that takes coordinates in pixels, all inside the image, and gives the nearest.
    pub fn with_defaults(context: &Context) -> Result<Self> {
        Self::new(context, false, AddressingMode::None, FilterMode::Nearest)
    }

    /// Shares a sampler that other code made, by adding a reference. `as_ptr` is the way back.
    ///
    /// # Safety
    /// `raw` is null, which is an error, or a live sampler of the library that this crate uses.
    pub unsafe fn retain_raw(raw: cl_sampler) -> Result<Self> {
        // SAFETY: the caller makes the same promise.
        Ok(Self(unsafe { core::Sampler::from_raw_copied_ptr(raw) }?))
    }

    /// The context that it belongs to.
    pub fn context(&self) -> Context {
        self.as_core().context().clone().into()
    }

    forward! {
        /// Whether coordinates run from 0 to 1, and not in pixels.
        fn normalized_coords(&self) -> bool;
        /// What it does with a coordinate outside the image.
        fn addressing_mode(&self) -> AddressingMode;
        /// How it reads between pixel centres.
        fn filter_mode(&self) -> FilterMode;
    }

    /// Asks the driver one query.
    pub fn info(&self, info: SamplerInfo) -> core::Result<core::SamplerInfoResult> {
        self.0.info(info)
    }
}

/// Lists the answer to every query.
impl fmt::Display for Sampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show_fields(f, "Sampler", SamplerInfo::ALL, |info| Ok(self.info(info)?))
    }
}

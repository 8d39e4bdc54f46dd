//! What users may decide about staging.

use std::num::NonZero;
use std::sync::LazyLock;
use std::thread;

use super::ring::MOST_RING_BYTES;
use crate::base::{Error, Result};
use crate::device::platform::variable;

/// Below this, not even [`Staging::always`] stages, so that small transfers look nothing up.
pub(super) const FEWEST_BYTES: usize = 64 << 10;
/// Enough to fill PCIe 5.
const MOST_DEFAULT_THREADS: usize = 12;

/// When a context moves a read or a write through pinned memory, and with what means.
///
/// Give it to [`Context::set_staging`](crate::Context::set_staging). Until then a context follows
/// [the environment](Self::from_env).
///
/// ```
/// use ocl_dyn_core::{Context, Staging, default_device};
///
/// let context = Context::new(&Default::default(), &[default_device()?], None)?;
/// context.set_staging(Staging::auto().max_threads(6).max_pinned_bytes(8 << 20));
/// assert_eq!(context.staged_bytes(), 0);
/// # Ok::<(), ocl_dyn_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "nothing changes until `set_staging`"]
pub struct Staging {
    pub(super) when: When,
    pub(super) threads: usize,
    pub(super) pinned_bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum When {
    Never,
    Faster,
    Always,
}

impl Default for Staging {
    fn default() -> Self {
        Self::auto()
    }
}

impl Staging {
    /// Stages where that is faster: large transfers of ordinary memory, to and from a device with
    /// memory of its own, given enough threads.
    pub fn auto() -> Self {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
        let threads = MOST_DEFAULT_THREADS.min(*CORES);
        Self { when: When::Faster, threads, pinned_bytes: 2 * MOST_RING_BYTES }
    }

    /// Leaves every transfer to the driver.
    pub fn off() -> Self {
        Self { when: When::Never, ..Self::auto() }
    }

    /// Stages from 64 KiB on and on any device, faster or not. This is for tests and measurements.
    pub fn always() -> Self {
        Self { when: When::Always, ..Self::auto() }
    }

    /// Sets the most threads that copy, the caller's among them. The default is one for each core,
    /// and 12 at most. With 0 nothing is staged.
    pub fn max_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets the most memory that is pinned for each device: half for reads, and half for writes.
    /// The default is 32 MiB, and more is never used. With too little to gain from, nothing is staged.
    pub fn max_pinned_bytes(self, pinned_bytes: usize) -> Self {
        Self { pinned_bytes, ..self }
    }

    /// What `OCL_DYN_STAGING` (`auto`, `off` or `always`), `OCL_DYN_STAGING_THREADS` and
    /// `OCL_DYN_STAGING_MAX_BYTES` ask for. Any other value is an error.
    pub fn from_env() -> Result<Self> {
        const WHEN: &str = "OCL_DYN_STAGING";
        let base = match variable(WHEN).map(|text| text.to_lowercase()).as_deref() {
            None | Some("auto") => Self::auto(),
            Some("off" | "0") => Self::off(),
            Some("always") => Self::always(),
            Some(other) => {
                return Err(Error::invalid(WHEN, format!("{other:?} is not auto, off or always")));
            }
        };
        let threads = number("OCL_DYN_STAGING_THREADS")?.unwrap_or(base.threads);
        let pinned_bytes = number("OCL_DYN_STAGING_MAX_BYTES")?.unwrap_or(base.pinned_bytes);
        Ok(Self { threads, pinned_bytes, ..base })
    }
}

fn number(name: &str) -> Result<Option<usize>> {
    let parse = |text: String| {
        text.parse().map_err(|_| Error::invalid(name, format!("{text:?} is not a whole number")))
    };
    variable(name).map(parse).transpose()
}

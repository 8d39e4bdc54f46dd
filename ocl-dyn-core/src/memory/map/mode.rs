//! What the host does with mapped memory.

use crate::base::{MapFlags, MemFlags, OpenclVersion, Result};
use crate::device::Context;
use crate::order::enqueue::Effect;

/// What the host does with mapped memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MapMode {
    /// It reads the contents.
    Read,
    /// It reads and changes them.
    Write,
    /// It replaces them. They are not fetched from the device, and the host starts from zeros.
    Discard,
}

impl MapMode {
    /// Never `Overwrite`: a map that fails must leave new memory zeroed.
    pub(crate) fn effect(self) -> Effect {
        if self == Self::Read { Effect::Read } else { Effect::Write }
    }

    /// The driver's flags for memory that was made with `made_with`, if that allows this mode.
    pub(crate) fn flags(
        self,
        call: &str,
        context: &Context,
        made_with: MemFlags,
    ) -> Result<MapFlags> {
        made_with.check_host_access(call, self != Self::Read)?;
        Ok(match self {
            Self::Read => MapFlags::READ,
            Self::Discard if context.effective_version() >= OpenclVersion::V1_2 => {
                MapFlags::WRITE_INVALIDATE_REGION
            }
            Self::Write if !made_with.contains(MemFlags::HOST_WRITE_ONLY) => {
                MapFlags::READ | MapFlags::WRITE
            }
            Self::Write | Self::Discard => MapFlags::WRITE,
        })
    }
}

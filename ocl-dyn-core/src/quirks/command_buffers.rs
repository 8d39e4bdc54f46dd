//! Which drivers' `cl_khr_command_buffer` can be called. The extension is not final.

use super::driver::Driver;
use crate::{DeviceId, NumericVersion};

/// What a device's command buffers can be trusted with.
#[derive(Clone, Copy)]
pub(crate) struct CommandBuffers {
    /// Whether the functions that record copies and fills have the signatures that we know.
    pub(crate) transfers: bool,
    /// Whether a buffer that is still pending can be enqueued only with the simultaneous-use flag.
    pub(crate) needs_flag: bool,
}

impl DeviceId {
    pub(crate) fn command_buffers(&self) -> Option<CommandBuffers> {
        let extensions = self.extensions_with_version().ok()?;
        let revision = extensions.iter().find(|it| it.name == "cl_khr_command_buffer")?.version;
        let known = |patch| NumericVersion::new(0, 9, patch);
        if (known(5)..=known(8)).contains(&revision) {
            return Some(CommandBuffers { transfers: true, needs_flag: revision < known(8) });
        }
        // This driver calls any revision 1.0.0. Recording a launch is the same in all of them.
        let is_vague =
            self.driver() == Driver::IntelCpu && revision == NumericVersion::new(1, 0, 0);
        is_vague.then_some(CommandBuffers { transfers: false, needs_flag: true })
    }
}

//! Which drivers' `cl_khr_command_buffer` can be called. The extension is not final.

use crate::{DeviceId, NumericVersion};

/// What a device's command buffers can be trusted with.
#[derive(Clone, Copy)]
pub(crate) struct CommandBuffers {
    /// Whether a buffer that is still pending can be enqueued only with the simultaneous-use flag.
    pub(crate) needs_flag: bool,
}

impl DeviceId {
    pub(crate) fn command_buffers(&self) -> Option<CommandBuffers> {
        let extensions = self.extensions_with_version().ok()?;
        let revision = extensions.iter().find(|it| it.name == "cl_khr_command_buffer")?.version;
        let known = |patch| NumericVersion::new(0, 9, patch);
        // Intel's CPU driver says 1.0.0, and its command buffers are slower than single launches.
        let is_known = (known(5)..=known(8)).contains(&revision);
        is_known.then_some(CommandBuffers { needs_flag: revision < known(8) })
    }
}

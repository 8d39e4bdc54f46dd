//! Drivers' faults with images.

use crate::{Context, ImageFormat, MemObjectType};

impl Context {
    /// Whether `clEnqueueFillImage` cannot be trusted with such an image.
    pub(crate) fn fills_wrongly(&self, kind: MemObjectType, format: ImageFormat) -> bool {
        false
    }
}

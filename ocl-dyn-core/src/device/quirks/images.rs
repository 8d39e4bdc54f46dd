//! Drivers' faults with images.

use super::driver::Driver;
use crate::base::{ImageChannelDataType, ImageColor, ImageFormat, MemObjectType};
use crate::device::Context;

impl Context {
    /// Whether `clEnqueueFillImage` cannot be trusted with this fill.
    pub(crate) fn fills_wrongly(
        &self,
        kind: MemObjectType,
        format: ImageFormat,
        color: ImageColor,
    ) -> bool {
        use ImageChannelDataType::{Float, HalfFloat};
        match (self.driver(), color) {
            _ if kind == MemObjectType::Image1dBuffer => self.mishandles_buffer_images(),
            // PoCL 3.1 and 7.1 truncate to a normalised channel, where they must round.
            (Driver::Pocl, ImageColor::Float(_)) => {
                !matches!(format.channel_data_type, Float | HalfFloat)
            }
            // Intel's CPU runtime saturates an unsigned colour as if it were signed.
            (Driver::IntelCpu, ImageColor::Uint(color)) => {
                color.iter().any(|&value| value > i32::MAX as u32)
            }
            // NVIDIA 580 can be most of a step out on the sRGB curve.
            (Driver::Nvidia, ImageColor::Float(_)) => format.is_srgb(),
            // Oclgrind wraps a colour that is out of range, where it must saturate.
            (Driver::Oclgrind, _) => true,
            _ => false,
        }
    }

    /// Whether commands on a 1D image of a buffer must go to the buffer. PoCL 3.1 crashes in a fill
    /// of one, and rusticl 22.3 takes its origins and sizes for bytes.
    pub(crate) fn mishandles_buffer_images(&self) -> bool {
        matches!(self.driver(), Driver::Pocl | Driver::Rusticl)
    }

    /// Whether a copy between an image and a sub-buffer must name the sub-buffer's parent. PoCL 3.1
    /// crashes otherwise, and rusticl 22.3 reads at twice the sub-buffer's offset.
    pub(crate) fn copies_images_only_with_whole_buffers(&self) -> bool {
        matches!(self.driver(), Driver::Pocl | Driver::Rusticl)
    }

    /// Whether a copy between a buffer and a 1D image array is refused unless it is of the first
    /// layer alone, as on NVIDIA 580.
    pub(crate) fn copies_only_first_layer(&self) -> bool {
        self.driver() == Driver::Nvidia
    }

    /// Whether a transfer is refused unless its slice pitch is a multiple of its row pitch, as on
    /// NVIDIA 580.
    pub(crate) fn needs_slices_of_whole_rows(&self) -> bool {
        self.driver() == Driver::Nvidia
    }

    /// Whether the driver makes no image from an image, whatever its version, as NVIDIA 580.
    pub(crate) fn lacks_image_views(&self) -> bool {
        self.driver() == Driver::Nvidia
    }

    /// Whether a new image takes its host memory as if it had no gaps, as on Oclgrind.
    pub(crate) fn ignores_host_pitches(&self) -> bool {
        self.driver() == Driver::Oclgrind
    }
}

//! The commands that pass a shared object to OpenCL and back.

use crate::OclPrm;
use crate::buffer::{BufferCmd, BufferCmdKind};
use crate::image::{ImageCmd, ImageCmdKind};

macro_rules! handovers {
    ($Cmd:ident, $Kind:ident) => {
        /// For an object that is shared with a graphics API. Each is ordered like a write.
        impl<T: OclPrm> $Cmd<'_, T> {
            /// Takes the object from OpenGL, which must have finished its work on it.
            pub fn gl_acquire(self) -> Self {
                self.choose($Kind::GLAcquire)
            }

            /// Gives the object back to OpenGL, which may use it once this command has ended.
            pub fn gl_release(self) -> Self {
                self.choose($Kind::GLRelease)
            }

            /// Takes the object from Direct3D 11.
            pub fn d3d11_acquire(self) -> Self {
                self.choose($Kind::D3D11Acquire)
            }

            /// Gives the object back to Direct3D 11.
            pub fn d3d11_release(self) -> Self {
                self.choose($Kind::D3D11Release)
            }
        }
    };
}

handovers!(BufferCmd, BufferCmdKind);
handovers!(ImageCmd, ImageCmdKind);

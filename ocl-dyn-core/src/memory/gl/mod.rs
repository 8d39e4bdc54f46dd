//! Memory that is shared with OpenGL and Direct3D 11.

mod current;
mod d3d11;
mod devices;
mod objects;
mod ownership;

pub use ownership::Handover;

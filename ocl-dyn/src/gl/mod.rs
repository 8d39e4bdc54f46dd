//! Buffers and images that are shared with OpenGL and Direct3D 11.

mod commands;
mod objects;

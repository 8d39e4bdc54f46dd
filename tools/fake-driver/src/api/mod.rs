//! The C functions, a file for each kind of object.

#![allow(non_snake_case, clippy::too_many_arguments)]

/// What the `api!` macro and the bodies in it use.
mod prelude {
    pub(crate) use opencl_sys::*;

    pub(crate) use crate::answer::{Answers, find};
    pub(crate) use crate::bytes::{Extent, View, copy, fill};
    pub(crate) use crate::driver::{Driver, Result, ensure};
    pub(crate) use crate::entry::{call, created, reply, status};
    pub(crate) use crate::functions::Function;
    pub(crate) use crate::objects::{Body, Handle, Kind};
    pub(crate) use crate::pointer::*;
    pub(crate) use crate::schedule::{Callback, Command};
}

mod buffer;
mod command_buffer;
mod context;
mod d3d11;
mod event;
mod gl;
mod image;
mod kernel;
mod platform;
mod program;
mod queue;
mod references;
mod sampler;
mod svm;
mod transfer;
mod usm;

pub(crate) use self::{
    buffer::*, command_buffer::*, context::*, d3d11::*, event::*, gl::*, image::*, kernel::*,
    platform::*, program::*, queue::*, references::*, sampler::*, svm::*, transfer::*, usm::*,
};

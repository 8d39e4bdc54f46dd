//! Images, samplers, pipes and objects shared with graphics APIs.

mod creation;
#[path = "../support/errors.rs"]
mod errors;
mod fake;
mod fake_sharing;
mod fill;
mod kernels;
mod opengl;
mod pipes;
mod regions;
mod setup;
mod views;

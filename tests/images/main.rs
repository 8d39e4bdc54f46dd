//! Images, samplers, pipes and objects shared with graphics APIs.

mod creation;
mod fake;
mod fake_sharing;
mod fill;
mod kernels;
mod pipes;
mod regions;
mod setup;
mod views;

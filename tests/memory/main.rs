//! Mapped memory, SVM and USM.

mod conflicts;
#[path = "../support/errors.rs"]
mod errors;
mod fake;
mod futures;
mod guards;
mod images;
mod kernels;
mod setup;
mod shared;
mod unsafe_maps;

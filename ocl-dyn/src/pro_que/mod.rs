//! A context, a queue and a program in one.

mod builder;
mod handle;

pub use builder::ProQueBuilder;
pub use handle::ProQue;

//! Contexts and their builder.

mod builder;
mod handle;

pub use builder::ContextBuilder;
pub use handle::Context;

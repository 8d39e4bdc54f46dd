//! Futures: events, and transfers that own their host memory.

mod buffer;
mod commands;
mod error;
mod events;
mod image;
mod in_flight;

pub(crate) use commands::started;
pub use error::TransferError;
pub use in_flight::InFlight;

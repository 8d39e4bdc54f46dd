//! Staged transfers, pinned memory and the pool. Their speed is measured in `benches/peers`.

#[path = "../support/errors.rs"]
mod errors;
mod fake;
mod pinned;
mod pool;
mod setup;
mod staging;

//! Staged transfers, pinned memory and the pool. Their speed is measured in `benches/peers`.

mod async_staging;
#[path = "../support/errors.rs"]
mod errors;
mod fake;
mod pinned;
mod pool;
mod setup;
mod staged_shapes;
mod staging;

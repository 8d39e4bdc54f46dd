//! What only the fake driver can show: calls, failures, and a device that runs out of memory.

mod async_staging;
mod patterns;
mod pool;
mod staging;

//! Describes cases and runs them on a device. The benchmark shares this part.

pub mod case;
pub mod compare;
pub mod execute;
pub mod guarded;
pub mod launch;
pub mod numbers;
pub mod store;
pub mod translate;

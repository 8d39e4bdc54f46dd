//! The one path by which commands reach a queue.
//!
//! A command names the memory that it reads and writes. From that, this module orders it after the
//! earlier commands on the same memory, refuses it while a map conflicts, and zeroes new memory.
//!
//! Locks are taken in this order, and none is held across a wait for the device:
//!
//! 1. a kernel's arguments,
//! 2. the histories of allocations, by address,
//! 3. the right to fail a context's user events,
//! 4. one queue at a time, or while a user event is being failed several, by number.

mod allocation;
mod blocking;
mod call;
mod claim;
mod exclusive;
mod history;
mod leftover;
mod order;
mod submission;
mod waits;

pub(crate) use allocation::{Access, Allocation, Effect, Uses, View, Zeroer, overlap};
pub(crate) use call::{Call, issue};
pub(crate) use claim::MapClaim;
pub(crate) use exclusive::ExclusiveClaim;
pub(crate) use leftover::Leftover;
pub use submission::Submission;

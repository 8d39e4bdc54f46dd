//! The one path by which commands reach a queue.
//!
//! A command names the memory that it reads and writes. From that, this module orders it after the
//! earlier commands on the same memory, refuses it while a map conflicts, zeroes new memory, and
//! cancels it if it needs the result of a command that failed. A command that must wait for a user
//! event comes here when it is [released](super::held).

mod allocation;
mod blocking;
mod call;
mod claim;
mod command;
mod exclusive;
mod history;
mod leftover;
mod order;
mod spoiled;
mod submission;
mod waits;

pub(crate) use allocation::{Access, Allocation, Effect, Uses, View, Zeroer};
pub(crate) use call::{Call, issue};
pub(crate) use claim::MapClaim;
pub(crate) use command::{Command, Label, Mode, Stop, leave_failure};
pub(crate) use exclusive::ExclusiveClaim;
pub(crate) use leftover::Leftover;
pub use submission::Submission;

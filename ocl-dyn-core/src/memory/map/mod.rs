//! Memory that is mapped for the host.
//!
//! A map first claims its bytes, which turns conflicting commands into errors, and is then ordered
//! after the earlier ones. The claim is given up once the unmap is enqueued.

mod buffer;
mod lease;
mod mapping;
mod mode;
mod pending;
mod rows;

pub(crate) use buffer::BufferRun;
pub(crate) use lease::{Target, issue_map};
pub use mapping::Mapping;
pub use mode::MapMode;
pub use pending::PendingMap;
pub(crate) use rows::Rows;

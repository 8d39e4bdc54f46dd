//! Everything known about the faults of particular drivers, one file a topic.

pub(crate) mod command_buffers;
pub(crate) mod driver;
pub(crate) mod events;
pub(crate) mod images;
pub(crate) mod launches;
pub(crate) mod memory;
pub(crate) mod programs;

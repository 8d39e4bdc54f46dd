//! Host memory that a device reaches at the full speed of its bus, and transfers through it.
//!
//! A driver moves ordinary memory through a pinned buffer of its own, with one thread, and that
//! thread is slower than the bus. Here several fill a [ring] of chunks while earlier ones travel.
//! [`route`] chooses the transfers, [`turn`] fits them among other commands, and [`workers`] carry those
//! that nobody waits for.

mod copy_threads;
mod pinned;
mod ring;
mod route;
mod settings;
mod stream;
mod trial;
mod turn;
mod uncached;
mod workers;

pub use pinned::PinnedMem;
pub use settings::Staging;
pub use stream::StreamWay;

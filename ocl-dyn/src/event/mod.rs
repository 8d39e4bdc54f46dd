//! Events, and the lists that commands take and fill.

mod array;
mod handle;
mod list;
mod place;
mod wait_list;

pub use array::EventArray;
pub use handle::Event;
pub use list::EventList;
pub use place::ClNullEventPtrEnum;
pub use wait_list::{ClWaitListPtrEnum, IntoMarker, IntoRawEventArray};

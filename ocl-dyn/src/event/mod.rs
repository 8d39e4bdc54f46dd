//! Events, and the lists that commands take and fill.

mod handle;
mod list;
mod place;
mod wait_list;

pub use handle::Event;
pub use list::EventList;
pub(crate) use list::MaybeEvent;
pub use place::ClNullEventPtrEnum;
pub use wait_list::ClWaitListPtrEnum;

//! The traits of elements, sizes and wait lists.

use crate::EventList;
pub use crate::core::{OclField, OclPrm, OclScl, OclStruct, OclVec};
pub use crate::dims::{MemLen, WorkDims};
pub use crate::event::IntoMarker;

/// Gathers a slice or array of events, or of optional ones, into a wait list.
pub trait IntoRawEventArray {
    /// The events that are there.
    fn into_raw_array(self) -> EventList;
}

impl<L: IntoMarker + Into<EventList>> IntoRawEventArray for L {
    fn into_raw_array(self) -> EventList {
        self.into()
    }
}

//! How a scenario meets an error, and checks a result.

use std::cell::Cell;
use std::fmt::Debug;
use std::panic::Location;

use ocl_dyn::enums::Status;
use ocl_dyn::{Error, ErrorKind, Result};

/// The status that every failed call gives.
pub const INJECTED: Status = Status::CL_OUT_OF_RESOURCES;

thread_local! {
    /// Whether the next step that meets the injected failure is made again.
    pub static MAY_RETRY: Cell<bool> = const { Cell::new(false) };
}

/// The value of a fallible expression. An error ends the scenario, unless the step may be retried.
macro_rules! step {
    ($step:expr) => {
        loop {
            match $step {
                Ok(value) => break value,
                Err(error) => $crate::step::retry_after(error.into())?,
            }
        }
    };
}

pub fn retry_after(error: Error) -> Result<()> {
    if is_injected(&error) && MAY_RETRY.take() { Ok(()) } else { Err(error) }
}

/// Whether `error` is of the injected kind, and says so in one line that names a call.
pub fn is_injected(error: &Error) -> bool {
    let message = error.to_string();
    error.kind() == ErrorKind::OutOfMemory && message.starts_with("cl") && !message.contains('\n')
}

/// Like `assert_eq!`, with an error in place of the panic.
#[track_caller]
pub fn same<A: PartialEq<B> + Debug, B: Debug>(found: A, expected: B) -> Result<()> {
    match found == expected {
        true => Ok(()),
        false => Err(format!("{}: {found:?} is not {expected:?}", Location::caller()).into()),
    }
}

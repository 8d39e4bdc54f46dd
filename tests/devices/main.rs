//! Platforms, devices, contexts and the version gate.

mod capabilities;
mod contexts;
mod fake;
mod loading;
mod ocl_surface;
mod process;
mod queries;
mod selection;

use ocl_dyn::{Device, Error, ErrorKind};

fn device() -> Device {
    Device::try_default().unwrap()
}

/// Checks that `result` is a one-line error of `kind` that mentions each of `words`.
#[track_caller]
fn assert_error<T: std::fmt::Debug>(
    result: Result<T, impl Into<Error>>,
    kind: ErrorKind,
    words: &[&str],
) {
    let error = result.map_err(Into::into).unwrap_err();
    let message = error.to_string();
    assert_eq!(error.kind(), kind, "{message}");
    assert!(!message.contains('\n'), "{message}");
    for word in words {
        assert!(message.contains(word), "no {word:?} in {message:?}");
    }
}

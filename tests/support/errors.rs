//! Checking errors, for every suite.

use ocl_dyn::{Error, ErrorKind};

/// Checks that `result` is an error of `kind` that mentions each of `words`, and is one line unless
/// it has a build log.
#[track_caller]
pub fn assert_error<T: std::fmt::Debug>(
    result: Result<T, impl Into<Error>>,
    kind: ErrorKind,
    words: &[&str],
) {
    let error = result.map_err(Into::into).unwrap_err();
    let message = error.to_string();
    assert_eq!(error.kind(), kind, "{message}");
    assert!(kind == ErrorKind::Build || !message.contains('\n'), "{message}");
    for word in words {
        assert!(message.contains(word), "no {word:?} in {message:?}");
    }
}

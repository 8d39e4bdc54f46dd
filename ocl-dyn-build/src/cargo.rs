//! What a build script tells cargo.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use crate::{Bindings, Error, Result};

/// Refuses a name that this script has given to other bindings, whose files would be replaced.
pub(crate) fn claim(name: &str) -> Result<()> {
    static TAKEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if TAKEN.lock().unwrap_or_else(PoisonError::into_inner).insert(name.to_lowercase()) {
        return Ok(());
    }
    Err(Error::Refused(format!("two sets of bindings are named {name:?}; give one another `name`")))
}

/// The lines to print. Each is one instruction, whatever a message or a path holds.
pub(crate) fn instructions(outcome: &Result<Bindings>) -> String {
    let line = |key: &str, value: &str| {
        let plain =
            |c: char| if c.is_control() && c != '\t' { char::REPLACEMENT_CHARACTER } else { c };
        format!("cargo::{key}={}\n", value.chars().map(plain).collect::<String>())
    };
    let lines = |key, text: &str| text.lines().map(|it| line(key, it)).collect::<String>();
    let mut all = line("rerun-if-env-changed", "OCL_DYN_CLANG");
    match outcome {
        Ok(bindings) => {
            let paths = bindings.dependencies().iter();
            all.extend(paths.map(|path| line("rerun-if-changed", &path.to_string_lossy())));
            all + &lines("warning", bindings.warnings())
        }
        // Cargo runs a script that has failed again in any case.
        Err(error) => all + &lines("error", &error.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn once_a_message_cannot_be_an_instruction() {
        let error = Error::Refused("a\ncargo::rustc-link-lib=b\rc\x1b[2J".into());
        assert_eq!(
            instructions(&Err(error)).lines().skip(1).collect::<Vec<_>>(),
            ["cargo::error=a", "cargo::error=cargo::rustc-link-lib=b\u{fffd}c\u{fffd}[2J"]
        );
    }

    #[test]
    fn once_a_name_serves_one_set_of_bindings() {
        assert!(claim("blur").is_ok() && claim("sharpen").is_ok());
        assert!(claim("Blur").unwrap_err().to_string().contains("another `name`"));
    }
}

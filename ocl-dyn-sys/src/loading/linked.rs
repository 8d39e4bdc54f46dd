//! The `static` feature: the functions of the enabled version, bound by the linker.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{Attempt, Library, LoadError, Source};
use crate::*;

macro_rules! bind {
    (symbol $table:ident $name:ident [$major:expr, $minor:expr, $extension:expr, $enabled:meta]
        $parameters:tt -> $result:ty) => {
        #[cfg($enabled)]
        {
            unsafe extern "system" {
                fn $name $parameters -> $result;
            }
            $table.$name = Some($name);
        }
    };
    ($($not_a_symbol:tt)*) => {};
}

macro_rules! table {
    ($($reach:ident $name:ident $pointer:ident $facts:tt $parameters:tt -> $result:ty;)*) => {
        fn table() -> Dispatch {
            let mut table = Dispatch::EMPTY;
            $(bind!($reach table $name $facts $parameters -> $result);)*
            table
        }
    };
}
functions!(table);

pub(super) fn open(_: Option<Vec<OsString>>) -> Result<Library, LoadError> {
    Ok(Library::new("OpenCL".to_owned(), Source::Linked, table()))
}

pub(super) fn probe_drivers() -> Vec<Attempt> {
    Vec::new()
}

pub(super) fn installed_drivers() -> Vec<PathBuf> {
    Vec::new()
}

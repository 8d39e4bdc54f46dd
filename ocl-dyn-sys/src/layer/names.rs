//! The names of constants, by the C type whose values they are.

use crate::*;

#[derive(PartialEq)]
enum Kind {
    Bits,
    Codes,
}

pub(super) struct Group {
    ty: &'static str,
    kind: Kind,
    names: &'static [(u64, &'static str)],
}

macro_rules! groups {
    ($($ty:ident $kind:ident { $($name:ident)* })*) => {
        #[allow(clippy::unnecessary_cast)]
        static GROUPS: &[Group] = &[$(Group {
            ty: stringify!($ty),
            kind: Kind::$kind,
            names: &[$(($name as u64, stringify!($name))),*],
        }),*];
    };
}
include!("../generated/names.rs");

impl Group {
    pub fn of(ty: &str) -> Option<&'static Self> {
        let ty = if ty == "cl_svm_mem_flags" { "cl_mem_flags" } else { ty };
        GROUPS.iter().find(|group| group.ty == ty)
    }

    fn name(&self, value: u64) -> Option<&'static str> {
        self.names.iter().find(|(known, _)| *known == value).map(|(_, name)| *name)
    }

    /// The name of a code or the names of some bits. What has no name stays a number.
    pub fn describe(&self, value: u64) -> String {
        match self.name(value) {
            Some(name) => name.to_owned(),
            None if self.kind == Kind::Bits && value != 0 => self.bits(value),
            None if (value as i64) < 0x1000 => (value as i64).to_string(),
            None => enumerant(value),
        }
    }

    fn bits(&self, value: u64) -> String {
        let bits = (0..u64::BITS).map(|bit| 1 << bit).filter(|bit| value & bit != 0);
        let names =
            bits.map(|bit| self.name(bit).map_or_else(|| format!("{bit:#x}"), str::to_owned));
        names.collect::<Vec<_>>().join("|")
    }
}

/// A value of the C type `ty`, by name where it has one.
pub(super) fn describe(ty: &str, value: u64) -> String {
    Group::of(ty).map_or_else(|| value.to_string(), |group| group.describe(value))
}

/// A code of unknown type. From 0x1000 on, the registry gives each a number of its own.
pub(super) fn enumerant(value: u64) -> String {
    let mut codes = GROUPS.iter().filter(|group| group.kind == Kind::Codes && value >= 0x1000);
    let name = codes.find_map(|group| group.name(value));
    name.map_or_else(|| format!("{value:#x}"), str::to_owned)
}

/// The C name of a status, such as `CL_INVALID_VALUE`, or its number if it has none.
pub fn status_name(status: cl_int) -> String {
    match status {
        CL_DYN_FUNCTION_MISSING => "CL_DYN_FUNCTION_MISSING".to_owned(),
        _ => describe("status", status as u64),
    }
}

//! The mangled names by which modules import OpenCL C's built-in functions, such as `_Z3maxii`.

use spirv::Op;

use super::link::Symbols;
use crate::read::{Id, Inst};

/// A parameter's type, or what it points to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Parameter<'a> {
    /// The name in C of a scalar or of a vector's lanes, or a name such as `memory_order`.
    pub name: &'a str,
    pub is_scalar: bool,
    /// The count that follows a vector's name.
    pub lanes: &'a str,
    pub is_atomic: bool,
}

impl Parameter<'_> {
    pub fn is_signed(&self) -> bool {
        matches!(self.name, "char" | "short" | "int" | "long")
    }
}

pub(crate) struct Mangled<'a> {
    pub name: &'a str,
    pub parameters: Vec<Parameter<'a>>,
}

impl<'a> Mangled<'a> {
    pub fn parse(symbol: &'a str) -> Option<Self> {
        let (name, mut rest) = counted(symbol.strip_prefix("_Z").filter(|rest| rest.len() < 200)?)?;
        let (mut parameters, mut earlier) = (Vec::new(), Vec::new());
        while !rest.is_empty() && rest != "v" {
            parameters.push(parameter(&mut rest, &mut earlier)?);
        }
        Some(Self { name, parameters })
    }

    pub fn name_of(symbol: &'a str) -> Option<&'a str> {
        Some(counted(symbol.strip_prefix("_Z")?)?.0)
    }
}

/// The generic pointer whose address space `inst` tests, as `to_global` does.
pub(crate) fn tested_pointer(symbols: &Symbols, inst: Inst<'_>) -> Option<Id> {
    match inst.op {
        Op::GenericCastToPtrExplicit => Some(inst.arg(0)),
        Op::FunctionCall => {
            let name = symbols.missing(inst.arg(0))?;
            matches!(name, "__to_global" | "__to_local" | "__to_private").then(|| inst.arg(1))
        }
        _ => None,
    }
}

/// Splits off a name that has its length before it.
fn counted(text: &str) -> Option<(&str, &str)> {
    let (length, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    rest.split_at_checked(length.parse().ok()?)
}

const SCALARS: [(&str, &str); 16] = [
    ("a", "char"),
    ("c", "char"),
    ("h", "uchar"),
    ("s", "short"),
    ("t", "ushort"),
    ("i", "int"),
    ("j", "uint"),
    ("l", "long"),
    ("x", "long"),
    ("m", "ulong"),
    ("y", "ulong"),
    ("f", "float"),
    ("d", "double"),
    ("Dh", "half"),
    ("b", "bool"),
    ("v", "void"),
];

/// Reads one type. `earlier` holds the types that later ones can refer to.
fn parameter<'a>(text: &mut &'a str, earlier: &mut Vec<Parameter<'a>>) -> Option<Parameter<'a>> {
    if let Some((code, name)) = SCALARS.iter().find(|(code, _)| text.starts_with(code)) {
        *text = &text[code.len()..];
        return Some(Parameter { name, is_scalar: true, ..Parameter::default() });
    }
    let whole = *text;
    let (first, rest) = whole.split_at_checked(1)?;
    let mut inner = |rest: &'a str| {
        *text = rest;
        parameter(text, earlier)
    };
    let found = match first {
        "P" => inner(rest)?,
        "V" | "K" => inner(rest.trim_start_matches('K'))?,
        "U" => match counted(rest)? {
            ("_Atomic", rest) => Parameter { is_atomic: true, ..inner(rest)? },
            (_, rest) => inner(rest.trim_start_matches(['V', 'K']))?,
        },
        "D" => {
            let (lanes, rest) = rest.strip_prefix('v')?.split_once('_')?;
            let is_known = matches!(lanes, "2" | "3" | "4" | "8" | "16");
            Parameter { lanes, ..inner(rest).filter(|_| is_known)? }
        }
        "S" => {
            let (number, rest) = rest.split_once('_')?;
            *text = rest;
            let index = usize::from_str_radix(number, 36).map_or(0, |n| n.saturating_add(1));
            return earlier.get(index).copied();
        }
        _ => {
            let (name, rest) = counted(whole)?;
            *text = rest;
            Parameter { name, ..Parameter::default() }
        }
    };
    earlier.push(found);
    Some(found)
}

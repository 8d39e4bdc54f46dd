//! Calls to built-in functions that a module imports by their mangled names, such as `_Z3maxii`.

use super::work_item;
use crate::Result;
use crate::lower::link::undefined;
use crate::lower::names;
use crate::lower::writer::Writer;
use crate::read::Id;

/// Splits off a name that has its length before it.
fn counted(text: &str) -> Option<(&str, &str)> {
    let (length, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    rest.split_at_checked(length.parse().ok()?)
}

/// Reads one type, and says whether it is made of signed integers, or points to them. That is all
/// that the SPIR-V type leaves out. `earlier` holds the types that later ones can refer to.
fn is_signed(text: &mut &str, earlier: &mut Vec<bool>) -> Option<bool> {
    let (first, rest) = text.split_at_checked(1)?;
    *text = rest;
    match first {
        "a" | "c" | "s" | "i" | "l" | "x" => return Some(true),
        "b" | "h" | "t" | "j" | "m" | "y" | "f" | "d" | "v" => return Some(false),
        "D" if rest.starts_with('h') => {
            *text = &rest[1..];
            return Some(false);
        }
        "S" => {
            let (number, rest) = rest.split_once('_')?;
            *text = rest;
            let index = usize::from_str_radix(number, 36).map_or(0, |n| n.saturating_add(1));
            return earlier.get(index).copied();
        }
        "D" => *text = rest.split_once('_')?.1,
        "U" => *text = counted(rest)?.1.trim_start_matches(['V', 'K']),
        "V" | "K" => *text = rest.trim_start_matches('K'),
        "P" => {}
        _ => return None,
    }
    let signed = is_signed(text, earlier)?;
    earlier.push(signed);
    Some(signed)
}

/// The function's name, and for each parameter whether it is signed.
fn demangle(symbol: &str) -> Option<(&str, Vec<bool>)> {
    let (name, mut rest) = counted(symbol.strip_prefix("_Z").filter(|rest| rest.len() < 200)?)?;
    let (mut signs, mut earlier) = (Vec::new(), Vec::new());
    while !rest.is_empty() && rest != "v" {
        signs.push(is_signed(&mut rest, &mut earlier)?);
    }
    Some((name, signs))
}

impl Writer<'_> {
    /// The current `OpFunctionCall`, whose callee no module defines.
    pub fn imported_call(&mut self, callee: Id) -> Result<String> {
        let (inst, symbol) = (self.inst, self.symbols.missing(callee).unwrap_or_default());
        let found = demangle(symbol).filter(|(_, signs)| signs.len() + 1 == inst.args.len());
        let (name, signs) = found.ok_or_else(|| undefined(symbol))?;
        if let Some(built_in) = work_item::by_name(name) {
            let dimension = inst.args.get(1).map(|&id| self.value(id)).transpose()?;
            let num = self.result_num()?;
            return Ok(self.work_item(built_in, num, dimension)?.text);
        }
        if !names::is_built_in(name) {
            return Err(undefined(symbol));
        }
        if name.contains("sub_group") {
            self.need_sub_groups()?;
        }
        let mut arguments = Vec::new();
        for (&id, signed) in inst.args_from(1).iter().zip(signs) {
            let ty = self.type_of(id);
            let num = self.num(self.model.types.pointee(ty).unwrap_or(ty))?;
            arguments.push(if self.is_pointer(ty) {
                let (pointer, mut element) = (self.pointer(id)?, num.to_string());
                if num.is_half() || signed {
                    element = if signed { num.signed() } else { format!("half{}", num.suffix()) };
                }
                format!("({} {element}*){}", pointer.space, pointer.text)
            } else if num.is_half() {
                return Err(self.refuse("an imported built-in function cannot take a half"));
            } else {
                self.number(id)?.with_sign(signed)
            });
        }
        let call = format!("{name}({})", arguments.join(", "));
        if self.model.types.layout(self.type_of(inst.id)).is_none() {
            return Ok(call);
        }
        match self.result_num()? {
            num if num.is_half() => {
                Err(self.refuse("an imported built-in function cannot give a half"))
            }
            num => Ok(num.cast(call).text),
        }
    }
}

//! `printf`, which reads its arguments as its format says.

use spirv::Op;

use super::Rewriter;
use super::pointers::Base;
use crate::analysis::strings;
use crate::checked::Checkable;
use crate::model::Type;
use crate::read::{Id, Inst};

/// The widest field.
const MOST_WIDTH: u64 = 4096;
/// The greatest precision of a number. PoCL overruns its stack with more digits.
const MOST_DIGITS: u32 = 40;

/// What one conversion reads.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    /// The bits of each lane, and the lanes.
    Int(u32, u32),
    Float(u32, u32),
    Text,
    Pointer,
}

/// Splits off the number at the start of `text`, which is 0 if there is none.
fn number(text: &mut &[u8]) -> Option<u32> {
    let digits = text.split_off(..text.iter().take_while(|it| it.is_ascii_digit()).count())?;
    let add = |all: u64, digit: &u8| {
        Some(all * 10 + u64::from(digit - b'0')).filter(|&it| it <= MOST_WIDTH)
    };
    digits.iter().try_fold(0, add).map(|number| number as u32)
}

/// The conversions of `format`, if OpenCL C has them all.
fn conversions(mut format: &[u8]) -> Option<Vec<Wanted>> {
    let mut all = Vec::new();
    while let Some(start) = format.iter().position(|&it| it == b'%') {
        format = &format[start + 1..];
        let skip = |format: &mut &[u8], word: &str| {
            format.strip_prefix(word.as_bytes()).map(|rest| *format = rest).is_some()
        };
        if skip(&mut format, "%") {
            continue;
        }
        while ["-", "+", " ", "#"].iter().any(|flag| skip(&mut format, flag)) {}
        number(&mut format)?;
        skip(&mut format, ".");
        number(&mut format).filter(|&digits| digits <= MOST_DIGITS || format.starts_with(b"s"))?;
        let lanes = if skip(&mut format, "v") { number(&mut format)? } else { 1 };
        let lengths = [("hh", 8), ("hl", 32), ("h", 16), ("l", 64), ("", 32)];
        let (_, bits) = lengths.into_iter().find(|(word, _)| skip(&mut format, word))?;
        all.push(match (format.split_off_first()?, lanes) {
            (b'd' | b'i' | b'o' | b'u' | b'x' | b'X', _) | (b'c', 1) => Wanted::Int(bits, lanes),
            (b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G', _) => {
                Wanted::Float(bits, lanes)
            }
            (b's', 1) if bits == 32 => Wanted::Text,
            (b'p', 1) => Wanted::Pointer,
            _ => return None,
        });
    }
    Some(all)
}

impl<'a> Rewriter<'a, '_> {
    pub(super) fn printf(&mut self, inst: Inst<'a>) -> Checkable<()> {
        let types = &self.program.model.types;
        let (format, pointer) = self.literal(inst.arg(2))?;
        let wanted = conversions(&format).filter(|all| all.len() <= inst.args_from(3).len());
        let wanted = wanted
            .ok_or_else(|| self.refuse(format!("its format is not one of OpenCL C, lacks arguments, or has a precision over {MOST_DIGITS}")))?;
        // After an argument of another size, a driver could take a number for a string.
        let mut args = vec![inst.arg(0), inst.arg(1), pointer];
        for (at, (wanted, &id)) in wanted.into_iter().zip(inst.args_from(3)).enumerate() {
            let (ty, lanes) = (self.type_of(id), types.lanes(self.type_of(id)));
            let fits = match (wanted, &types[types.lane(ty)]) {
                (Wanted::Int(bits, 1), &Type::Int(given @ ..=64)) if lanes == 1 => {
                    bits <= given.max(32)
                }
                (Wanted::Float(_, 1), Type::Float(_)) => lanes == 1,
                (Wanted::Int(bits, count), &Type::Int(given))
                | (Wanted::Float(bits, count), &Type::Float(given)) => {
                    (bits, count) == (given, lanes)
                }
                (Wanted::Text | Wanted::Pointer, Type::Pointer(..)) => true,
                _ => false,
            };
            args.push(match wanted {
                _ if !fits => {
                    return Err(self.refuse(format!("value {} does not fit its format", at + 1)));
                }
                Wanted::Text => self.literal(id)?.1,
                Wanted::Pointer => self.opaque(id)?,
                Wanted::Int(..=32, 1) if matches!(types[ty], Type::Int(33..)) => {
                    let int = self.editor.declare(Op::TypeInt, 0, &[32, 0]);
                    self.editor.value(Op::UConvert, int, &[id])
                }
                _ => id,
            });
        }
        self.editor.add(inst.op, inst.ty, inst.id, &args);
        Ok(())
    }

    /// The text that `id` points to, and a real pointer that the lowering can follow there.
    fn literal(&mut self, id: Id) -> Checkable<(Vec<u8>, Id)> {
        let pointer = self.pointer(id)?;
        if let (Base::Object(index), None) = (pointer.base, pointer.offset)
            && let Some(text) =
                strings::literal(self.program, self.kernel.objects[index].id, pointer.bytes)
        {
            let ty = self.bytes_type(self.kernel.objects[index].class);
            let args = [self.base(index), self.constant(pointer.bytes)];
            return Ok((text, self.editor.value(Op::InBoundsPtrAccessChain, ty, &args)));
        }
        Err(self.refuse("a string is not one literal"))
    }
}

//! `printf`, whose strings OpenCL C wants as literals.

use spirv::Op;

use crate::Result;
use crate::analysis::{Program, strings};
use crate::lower::number::Num;
use crate::lower::origin::{Choice, only};
use crate::lower::writer::Writer;
use crate::read::{Id, Inst};

/// A string literal. Whatever could end it, or start an escape or a trigraph, is in octal.
fn quoted(bytes: impl Iterator<Item = u8>) -> String {
    let mut text = String::from('"');
    for byte in bytes {
        match byte {
            b'\n' => text += "\\n",
            b' '..=b'~' if !b"\"\\?#".contains(&byte) => text.push(byte.into()),
            _ => text += &format!("\\{byte:03o}"),
        }
    }
    text + "\""
}

impl Writer<'_> {
    pub(super) fn printf(&mut self, inst: Inst<'_>) -> Result<String> {
        if self.pointer(inst.arg(2))?.space != "constant" {
            return Err(self.refuse("its format is not in constant memory"));
        }
        let (mut arguments, mut size) = (Vec::new(), 0);
        for &id in inst.args_from(2) {
            let choice = match self.is_pointer(self.type_of(id)) {
                true => self.strings(id)?,
                false => only(self.printed_number(id)?),
            };
            size += choice.iter().map(|(_, text)| text.len()).sum::<usize>();
            self.check_size(size)?;
            arguments.push(choice);
        }
        let call = self.choose(&arguments, |all| format!("printf({})", all.join(", ")))?;
        Ok(self.result_num()?.cast(call).text)
    }

    /// Compilers pass a float as a double, which the device may lack.
    fn printed_number(&mut self, mut id: Id) -> Result<String> {
        let def = self.def(id)?;
        if self.is_put_off(def) {
            if let Some(bits) = self.model.constants.int(id) {
                return Ok(Num::float(32)
                    .literal((f64::from_bits(bits) as f32).to_bits().into())
                    .text);
            }
            id = if def.op == Op::FConvert { def.arg(0) } else { id };
        }
        let value = self.number(id)?;
        Ok(if value.num.lanes == 1 { self.widen(value).text } else { value.text })
    }

    /// The literals that the pointer `id` can be, or else the pointer itself.
    fn strings(&mut self, id: Id) -> Result<Choice> {
        let pointer = self.pointer(id)?;
        let found = self.origins(id).and_then(|origins| {
            let places = origins.into_iter().map(|origin| self.constant_address(origin));
            places.map(|place| Some((place?, self.string_at(place?)?))).collect::<Option<Vec<_>>>()
        });
        let mut choice = Vec::new();
        match found {
            None => return Ok(only(format!("({} char*){}", pointer.space, pointer.text))),
            Some(mut found) if found.len() == 1 => return Ok(only(found.remove(0).1)),
            Some(found) => {
                for ((variable, offset), text) in found {
                    let start = format!("(constant uchar*){} + {offset}", self.value(variable)?);
                    choice.push((format!("(constant uchar*){} == {start}", pointer.text), text));
                }
            }
        }
        Ok(choice)
    }

    /// The literal at an offset in a variable, if that is a constant array of bytes.
    fn string_at(&self, (variable, offset): (Id, i64)) -> Option<String> {
        let program = Program { code: self.code, model: self.model, symbols: self.symbols };
        Some(quoted(strings::literal(program, variable, offset as u64)?.into_iter()))
    }
}

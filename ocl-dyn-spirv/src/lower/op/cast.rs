//! Casts whose result is a pointer.

use spirv::{Op, StorageClass};

use super::generic::{is_in, untagged};
use super::pointer::Pointer;
use crate::Result;
use crate::lower::writer::Writer;
use crate::read::{Id, Inst};

impl Writer<'_> {
    /// Any cast whose result is a pointer.
    pub(super) fn pointer_cast(&mut self, inst: Inst<'_>) -> Result<String> {
        if self.is_pointer(self.type_of(inst.arg(0))) {
            self.pass_hints(inst, false);
            return self.cast_pointer(inst.arg(0), inst.id);
        }
        let (name, number) = (self.value_type(inst.id, self.type_of(inst.id))?, self.operand(0)?);
        let address = match inst.op {
            Op::Bitcast => self.same_bits(&number, self.size_type())?,
            _ => number.resize(self.model.address_bits, false),
        };
        Ok(format!("({name}){address}"))
    }

    /// The pointer `from` with the type of `to`.
    fn cast_pointer(&mut self, from: Id, to: Id) -> Result<String> {
        let (class, pointee) = self.class_of(to)?;
        let (name, space) = (self.pointer_type(class, pointee)?, self.space(class)?);
        if self.def(from)?.op == Op::ConstantNull {
            return Ok(format!("({name})0"));
        }
        let from = self.pointer(from)?;
        Ok(match (from.is_generic, class == StorageClass::Generic) {
            (false, true) => format!("({name}){}", self.generic(&from.text, from.space)),
            (true, false) if self.has_tags => {
                format!("{} ? {} : 0", from.text, untagged(&from.text, space, &name))
            }
            (false, false) if from.space != space => {
                format!("({name})({}){}", self.size_type(), from.text)
            }
            _ => format!("({name}){}", from.text),
        })
    }

    /// A cast that gives null unless the generic pointer `id` leads to the result's space.
    pub(super) fn tested_cast(&mut self, inst: Inst<'_>, id: Id) -> Result<String> {
        let space = self.space(self.contents(inst)?.0)?;
        let (pointer, cast) = (self.pointer(id)?, self.cast_pointer(id, inst.id)?);
        Ok(format!("{} ? ({cast}) : 0", self.leads_to(&pointer, space)))
    }

    /// Whether `pointer` leads to `space`, as a condition in C.
    pub(super) fn leads_to(&self, pointer: &Pointer, space: &str) -> String {
        match (pointer.is_generic, self.has_tags) {
            (true, true) => is_in(&pointer.text, space),
            (true, false) => format!("to_{space}({})", pointer.text),
            // What was moved to constant memory is still global to the module.
            _ => u8::from(pointer.space.replace("constant", "global") == space).to_string(),
        }
    }
}

//! Pointer arithmetic and casts.

use spirv::{Decoration, Op, StorageClass};

use crate::Result;
use crate::lower::number::Val;
use crate::lower::writer::Writer;
use crate::model::{Ty, Type};
use crate::read::{Id, Inst};

/// What a pointer inherits from the one that it is made from.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::lower) struct Hints {
    /// It may lead into a packed struct.
    pub unaligned: bool,
    pub volatile: bool,
}

/// A pointer operand.
pub(super) struct Pointer {
    pub text: String,
    pub space: &'static str,
    pub pointee: Ty,
}

impl Writer<'_> {
    fn class_of(&self, id: Id) -> Result<(StorageClass, Ty)> {
        let (class, pointee) = self.contents(self.def(id)?)?;
        Ok((self.spaces.resolve(class, id), pointee))
    }

    pub(super) fn pointer(&mut self, id: Id) -> Result<Pointer> {
        let ((class, pointee), mut text) = (self.class_of(id)?, self.value(id)?);
        if text == "0" {
            text = format!("(({})0)", self.pointer_type(class, pointee)?);
        }
        Ok(Pointer { text, space: self.space(class)?, pointee })
    }

    pub(super) fn hints(&self, id: Id) -> Hints {
        let inherited = self.frame.hints.get(&id).copied().unwrap_or_default();
        let volatile = inherited.volatile || self.model.decorations.has(id, Decoration::Volatile);
        Hints { volatile, ..inherited }
    }

    /// Hands the hints of the first operand of `inst` on to its result.
    pub(super) fn pass_hints(&mut self, inst: Inst<'_>, unaligned: bool) {
        let mut hints = self.hints(inst.arg(0));
        hints.unaligned |= unaligned;
        if hints != Hints::default() {
            self.frame.hints.insert(inst.id, hints);
        }
    }

    pub(super) fn access_chain(&mut self, inst: Inst<'_>) -> Result<String> {
        let model = self.model;
        let Pointer { text, space, pointee: mut ty } = self.pointer(inst.arg(0))?;
        let mut indices = inst.args_from(1);
        let mut element = "0".into();
        if matches!(inst.op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain) {
            (element, indices) = (self.index(inst.arg(1))?, inst.args_from(2));
        }
        self.layout(ty)?;
        let mut place = format!("{text}[{element}]");
        let mut unaligned = self.hints(inst.arg(0)).unaligned;
        for &index in indices {
            let known = model.constants.int(index);
            let part = model.types.member(ty, known);
            let part = part.ok_or_else(|| self.refuse("an index is too deep"))?;
            unaligned |= matches!(model.types[ty], Type::Struct { packed: true, .. });
            place = match (&model.types[ty], known) {
                _ if unaligned && self.target.cautious => {
                    let known = model.constants.signed(index);
                    let offset = match known.and_then(|known| model.types.offset(ty, known)) {
                        Some(offset) => offset.to_string(),
                        None => format!("{} * {}l", self.index(index)?, self.layout(part)?.size),
                    };
                    let part = self.memory_type(part)?;
                    format!("(*({space} {part}*)(({space} uchar*)&{place} + {offset}))")
                }
                (Type::Struct { .. }, Some(member)) => format!("{place}.m{member}"),
                (Type::Vector(..), _) => {
                    let lane = self.memory_type(part)?;
                    format!("(({space} {lane}*)&{place})[{}]", self.index(index)?)
                }
                _ => format!("{place}.e[{}]", self.index(index)?),
            };
            ty = part;
        }
        self.pass_hints(inst, unaligned);
        let result = self.type_of(inst.id);
        if model.types.pointee(result) == Some(ty) && !unaligned {
            return Ok(format!("&{place}"));
        }
        Ok(format!("({})&{place}", self.value_type(inst.id, result)?))
    }

    /// Any cast whose result is a pointer.
    pub(super) fn pointer_cast(&mut self, inst: Inst<'_>) -> Result<String> {
        let (class, pointee) = self.class_of(inst.id)?;
        let (name, to) = (self.pointer_type(class, pointee)?, self.space(class)?);
        if !self.is_pointer(self.type_of(inst.arg(0))) {
            let number = self.operand(0)?;
            let address = match inst.op {
                Op::Bitcast => self.same_bits(&number, self.size_type())?,
                _ => number.resize(self.model.address_bits, false),
            };
            return Ok(format!("({name}){address}"));
        }
        let Pointer { text, space: from, .. } = self.pointer(inst.arg(0))?;
        self.pass_hints(inst, false);
        Ok(match (inst.op, from) {
            (Op::GenericCastToPtrExplicit, "__generic") => format!("({name})to_{to}({text})"),
            _ if from == to || from == "__generic" || to == "__generic" => {
                format!("({name}){text}")
            }
            (Op::GenericCastToPtrExplicit, _) => "0".into(),
            _ => format!("({name})({}){text}", self.size_type()),
        })
    }

    pub(super) fn pointer_query(&mut self, inst: Inst<'_>) -> Result<Val> {
        let (num, a) = (self.result_num()?, self.pointer(inst.arg(0))?);
        Ok(num.cast(match inst.op {
            Op::SizeOf => self.layout(a.pointee)?.size.to_string(),
            Op::GenericPtrMemSemantics => match a.space {
                "__generic" => {
                    format!("to_local({0}) ? 0x100 : to_global({0}) ? 0x200 : 0", a.text)
                }
                "local" => "0x100".into(),
                "global" => "0x200".into(),
                _ => "0".into(),
            },
            Op::PtrDiff => format!("{} - {}", a.text, self.value(inst.arg(1))?),
            op => {
                let sign = if op == Op::PtrEqual { "==" } else { "!=" };
                format!("{} {sign} {}", self.value(inst.arg(0))?, self.value(inst.arg(1))?)
            }
        }))
    }
}

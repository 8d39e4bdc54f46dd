//! Pointer operands, and arithmetic on them.

use spirv::{Decoration, Op, StorageClass};

use super::generic::untagged;
use crate::Result;
use crate::analysis::offsets::{Offset, enters_packed, may_leave};
use crate::lower::number::Val;
use crate::lower::writer::Writer;
use crate::model::{Ty, Type, mask};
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
    /// Whether it may lead to several spaces.
    pub is_generic: bool,
}

impl Writer<'_> {
    pub(super) fn class_of(&self, id: Id) -> Result<(StorageClass, Ty)> {
        let (class, pointee) = self.contents(self.def(id)?)?;
        Ok((self.spaces.resolve(class, id), pointee))
    }

    pub(super) fn pointer(&mut self, id: Id) -> Result<Pointer> {
        let ((class, pointee), mut text) = (self.class_of(id)?, self.value(id)?);
        if text == "0" {
            text = format!("(({})0)", self.pointer_type(class, pointee)?);
        }
        let known = self.frame.known_spaces.iter().find(|known| known.0 == id).map(|known| known.1);
        let space = self.space(known.unwrap_or(class))?;
        if let Some(class) = known {
            text = untagged(&text, space, &self.pointer_type(class, pointee)?);
        }
        Ok(Pointer {
            text,
            space,
            pointee,
            is_generic: known.unwrap_or(class) == StorageClass::Generic,
        })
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
        if let Some(pointer) = self.wrapping_chain(inst)? {
            return Ok(pointer);
        }
        let Pointer { text, space, pointee: mut ty, .. } = self.pointer(inst.arg(0))?;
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
                        None => format!(
                            "{} * (ptrdiff_t){}",
                            self.index(index)?,
                            self.layout(part)?.size
                        ),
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

    /// An access chain that may leave its object, or `None` for any other.
    fn wrapping_chain(&mut self, inst: Inst<'_>) -> Result<Option<String>> {
        let (code, model) = (self.code, self.model);
        let is_inside = || {
            let (variable, offset) = self.constant_address(inst.id)?;
            let size = model.types.layout(model.types.pointee(self.type_of(variable))?)?.size;
            Some((0..=size as i64).contains(&offset))
        };
        // A constant is in no function, so nothing is known of its uses.
        let found = match self.frame.offsets.get(inst.id) {
            Some((offset, is_observed)) => Some((offset.clone(), is_observed)),

            None if may_leave(code, model, inst) => {
                Offset::at(inst.arg(0)).after(code, model, inst).map(|offset| (offset, true))
            }
            None => None,
        };
        let Some((Offset { root, bytes, terms }, is_observed)) = found else { return Ok(None) };
        let is_observed = is_observed && is_inside() != Some(true);
        let mut sum = Vec::new();
        for (index, step) in terms {
            sum.push(format!("(size_t){} * {step}u", self.index(index)?));
        }
        if bytes != 0 || sum.is_empty() {
            sum.push(format!("(size_t){}u", bytes & mask(model.address_bits)));
        }
        self.pass_hints(inst, enters_packed(code, model, inst));
        let (name, sum) = (self.value_type(inst.id, self.type_of(inst.id))?, sum.join(" + "));
        if is_observed {
            return Ok(Some(format!("({name})({} + {sum})", self.number(root)?)));
        }
        let Pointer { text, space, .. } = self.pointer(root)?;
        Ok(Some(format!("({name})(({space} uchar*){text} + (ptrdiff_t)({sum}))")))
    }

    pub(super) fn pointer_query(&mut self, inst: Inst<'_>) -> Result<Val> {
        let (num, a) = (self.result_num()?, self.pointer(inst.arg(0))?);
        Ok(num.cast(match inst.op {
            Op::SizeOf => self.layout(a.pointee)?.size.to_string(),
            Op::GenericPtrMemSemantics => {
                let [local, global] = ["local", "global"].map(|space| self.leads_to(&a, space));
                format!("{local} ? 0x100 : {global} ? 0x200 : 0")
            }
            Op::PtrDiff => format!("{} - {}", a.text, self.value(inst.arg(1))?),
            op => {
                let sign = if op == Op::PtrEqual { "==" } else { "!=" };
                format!("{} {sign} {}", self.value(inst.arg(0))?, self.value(inst.arg(1))?)
            }
        }))
    }
}

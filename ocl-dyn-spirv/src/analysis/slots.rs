//! The variables that hold a pointer, an image or a sampler, and are only loaded and stored.

use std::collections::HashMap;

use spirv::{Op, StorageClass};

use crate::Result;
use crate::model::{Model, Type};
use crate::read::{Code, Id, visit_ids};

#[derive(Default)]
pub(crate) struct Slots {
    /// The values stored in each slot.
    stored: HashMap<Id, Vec<Id>>,
    /// The variable behind each cast that changes only what the held pointer points to. Clang
    /// reaches variables through these.
    casts: HashMap<Id, Id>,
}

impl Slots {
    pub fn new(code: &Code, model: &Model) -> Result<Self> {
        let types = &model.types;
        let mut slots = Self::default();
        for inst in code.instructions() {
            let first = slots.variable(inst.arg(0));
            if inst.op == Op::Bitcast
                && slots.stored.contains_key(&first)
                && types.of(inst.ty) == model.type_of(code, first)
            {
                slots.casts.insert(inst.id, first);
            }
            if inst.op == Op::Variable {
                let is_traced = match types.pointee(types.of(inst.ty)).map(|ty| &types[ty]) {
                    Some(Type::Image(_) | Type::Sampler) => true,
                    Some(Type::Pointer(..)) => inst.arg(0) == StorageClass::Function as u32,
                    _ => false,
                };
                if is_traced {
                    slots.stored.insert(inst.id, inst.args_from(1).to_vec());
                }
            }
        }
        for inst in code.instructions() {
            let is_note = inst.op.is_annotation() || inst.op.is_debug();
            if is_note || slots.stored.is_empty() {
                continue;
            }
            let first = slots.variable(inst.arg(0));
            match inst.op {
                Op::Load | Op::EntryPoint | Op::LifetimeStart | Op::LifetimeStop => {}
                Op::Bitcast if slots.casts.contains_key(&inst.id) => {}
                Op::Store => {
                    slots.stored.entry(first).and_modify(|stored| stored.push(inst.arg(1)));
                    slots.disqualify(inst.arg(1));
                }
                _ => visit_ids(code, inst, &mut |index| {
                    slots.disqualify(inst.args[index]);
                    Ok(())
                })?,
            }
        }
        Ok(slots)
    }

    fn variable(&self, pointer: Id) -> Id {
        self.casts.get(&pointer).copied().unwrap_or(pointer)
    }

    fn disqualify(&mut self, pointer: Id) {
        self.stored.remove(&self.variable(pointer));
    }

    /// The slot that `pointer` leads to.
    pub fn get(&self, pointer: Id) -> Option<Id> {
        Some(self.variable(pointer)).filter(|variable| self.stored.contains_key(variable))
    }

    /// The values that are stored in the slot that `pointer` leads to.
    pub fn stored(&self, pointer: Id) -> Option<&[Id]> {
        self.stored.get(&self.variable(pointer)).map(Vec::as_slice)
    }
}

//! Finds the private variables that are only loaded and stored, in parts that do not overlap.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use spirv::{Decoration, MemoryAccess, Op, StorageClass};

use crate::analysis::Program;
use crate::analysis::offsets::Offset;
use crate::model::Type;
use crate::read::{Flow, Id, Inst, visit_ids};

/// A variable, and an offset in it.
type Place = (Id, u64);

#[derive(Default)]
pub(super) struct Parts {
    /// The type of each part.
    pub types: Vec<Id>,
    /// Where each pointer into such a variable leads.
    places: HashMap<Id, Place>,
    numbers: HashMap<Place, usize>,
    of_variable: HashMap<Id, Range<usize>>,
}

impl Parts {
    pub fn new(program: Program<'_>, flow: &Flow<'_>) -> Self {
        let Program { code, model, .. } = program;
        let all = || flow.blocks.iter().flat_map(|it| it.body(code).chain([it.terminator]));
        let mut parts = Self::default();
        for inst in all() {
            parts.places.extend(parts.place(program, inst).map(|place| (inst.id, place)));
        }

        let (mut found, mut lost) = (BTreeMap::new(), HashSet::new());
        for inst in all() {
            let (pointer, ty, operands) = match inst.op {
                Op::Load => (inst.arg(0), inst.ty, inst.arg(1)),
                Op::Store | Op::Variable if inst.args.len() > 1 => {
                    let pointer = if inst.op == Op::Store { inst.arg(0) } else { inst.id };
                    (pointer, code.def(inst.arg(1)).map_or(0, |it| it.ty), inst.arg(2))
                }
                _ => (0, 0, 0),
            };
            if let Some(&place) = parts.places.get(&pointer) {
                let known = *found.entry(place).or_insert(ty);
                let is_plain = model.types.stores(model.types.of(known), model.types.of(ty))
                    && !MemoryAccess::from_bits_retain(operands).contains(MemoryAccess::VOLATILE);
                lost.extend((!is_plain).then_some(place.0));
            }
            let is_address = matches!(inst.op, Op::LifetimeStart | Op::LifetimeStop)
                || pointer == inst.arg(0)
                || parts.places.contains_key(&inst.id);
            let _ = visit_ids(code, inst, &mut |index| {
                let place = parts.places.get(&inst.args[index]);
                lost.extend(place.filter(|_| index > 0 || !is_address).map(|place| place.0));
                Ok(())
            });
        }

        let mut last = (0, 0);
        for (&(variable, offset), &ty) in &found {
            let size = |ty| model.types.layout(ty).filter(|it| it.depth == 0).map(|it| it.size);
            let whole = model.types.pointee(model.type_of(code, variable));
            let room = whole.and_then(|ty| model.types.layout(ty)).map_or(0, |it| it.size);
            let end = size(model.types.of(ty)).and_then(|size| offset.checked_add(size));
            if end.is_none_or(|end| end > room) || (last.0 == variable && last.1 > offset) {
                lost.insert(variable);
            }
            last = (variable, end.unwrap_or(0));
        }
        parts.places.retain(|_, place| !lost.contains(&place.0));
        for (place, ty) in found.into_iter().filter(|(place, _)| !lost.contains(&place.0)) {
            let number = parts.types.len();
            parts.of_variable.entry(place.0).or_insert(number..number).end = number + 1;
            parts.numbers.insert(place, number);
            parts.types.push(ty);
        }
        parts
    }

    /// Where the result of `inst` leads, if that is a fixed place in a private variable.
    fn place(&self, Program { code, model, .. }: Program<'_>, inst: Inst<'_>) -> Option<Place> {
        use Op::*;
        let Type::Pointer(StorageClass::Function | StorageClass::Generic, _) =
            model.types[model.types.of(inst.ty)]
        else {
            return None;
        };
        let from = self.places.get(&inst.arg(0)).copied();
        match inst.op {
            _ if model.decorations.has(inst.id, Decoration::Volatile) => None,
            Variable => Some((inst.id, 0)),
            Bitcast | CopyObject | PtrCastToGeneric | GenericCastToPtr => from,
            AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => {
                let ((variable, offset), step) = (from?, Offset::at(0).after(code, model, inst)?);
                step.terms.is_empty().then(|| (variable, offset.wrapping_add(step.bytes)))
            }
            _ => None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    fn at(&self, pointer: Id) -> Option<usize> {
        self.numbers.get(self.places.get(&pointer)?).copied()
    }

    pub fn loaded(&self, inst: Inst<'_>) -> Option<usize> {
        self.at(inst.arg(0)).filter(|_| inst.op == Op::Load)
    }

    /// The parts that `inst` sets, each with its value. A variable's parts start with none.
    pub fn stored(&self, inst: Inst<'_>) -> impl Iterator<Item = (usize, Option<Id>)> + use<> {
        let parts = match inst.op {
            Op::Store => self.at(inst.arg(0)).map(|part| part..part + 1),
            Op::Variable => self.of_variable.get(&inst.id).cloned(),
            _ => None,
        };
        let value = inst.args.get(1).copied();
        parts.unwrap_or_default().map(move |part| (part, value))
    }

    /// Whether `inst` makes or uses a pointer to one of the variables.
    pub fn is_about_one(&self, inst: Inst<'_>) -> bool {
        let uses = matches!(inst.op, Op::Store | Op::LifetimeStart | Op::LifetimeStop);
        self.places.contains_key(&if uses { inst.arg(0) } else { inst.id })
    }
}

//! Joins the pointers that can flow into each other, and spreads address spaces among them.

use std::collections::HashMap;

use spirv::Op;
use spirv::StorageClass::{self, CrossWorkgroup};

use super::{MEMORY, Spaces, bit};
use crate::analysis::Program;
use crate::analysis::link::Symbols;
use crate::analysis::mangling::tested_pointer;
use crate::analysis::offsets::derives_pointer;
use crate::analysis::slots::Slots;
use crate::model::{Model, Type};
use crate::read::{Code, Id, Inst};

/// The set of spaces of each pointer whose space is open.
pub(super) fn sets(
    program: &Program<'_>,
    slots: &Slots,
    spaces: &Spaces,
    functions: &[Inst<'_>],
) -> HashMap<Id, u8> {
    let Program { code, model, symbols } = *program;
    let mut groups = Groups {
        code,
        model,
        symbols,
        slots,
        spaces,
        neighbours: HashMap::new(),
        seeds: vec![(MEMORY, bit(CrossWorkgroup))],
        parameters: HashMap::new(),
        to_integer: Vec::new(),
        from_integer: false,
    };
    code.globals().for_each(|inst| groups.add(inst.operation(), MEMORY));
    for &function in functions {
        code.body(function).for_each(|inst| groups.add(inst, function.id));
    }
    groups.finish()
}

struct Groups<'a> {
    code: &'a Code,
    model: &'a Model,
    symbols: &'a Symbols,
    slots: &'a Slots,
    spaces: &'a Spaces,
    neighbours: HashMap<Id, Vec<Id>>,
    seeds: Vec<(Id, u8)>,
    parameters: HashMap<Id, Vec<Id>>,
    to_integer: Vec<Id>,
    from_integer: bool,
}

impl Groups<'_> {
    /// The class of `id`, if it is a pointer. Null fits every group, so it has none.
    fn class(&self, id: Id) -> Option<StorageClass> {
        let def =
            self.code.def(id).filter(|def| !matches!(def.op, Op::ConstantNull | Op::Undef))?;
        match self.model.types[self.model.types.of(def.ty)] {
            Type::Pointer(class, _) => Some(class),
            _ => None,
        }
    }

    fn is_open(&self, id: Id) -> bool {
        self.class(id).is_some_and(|class| self.spaces.is_open(class))
    }

    /// Puts those of `values` whose space is open in the group of `other`.
    fn join(&mut self, values: &[Id], other: Id) {
        for &value in values {
            if self.is_open(value) {
                self.neighbours.entry(value).or_default().push(other);
                self.neighbours.entry(other).or_default().push(value);
            }
        }
    }

    fn cast(&mut self, from: Id, to: Id) {
        match self.class(from) {
            _ if !self.is_open(to) => {}
            Some(class) if !self.spaces.is_open(class) => self.seeds.push((to, bit(class))),
            _ => self.join(&[from], to),
        }
    }

    fn add(&mut self, inst: Inst<'_>, function: Id) {
        use Op::*;
        if let Some(pointer) = tested_pointer(self.symbols, inst) {
            return self.cast(pointer, inst.id);
        }
        let (slots, first) = (self.slots, inst.arg(0));
        let contents = |pointer| slots.get(pointer).unwrap_or(MEMORY);
        let is_pointer = |id| self.model.types.pointee(self.model.type_of(self.code, id)).is_some();
        match inst.op {
            Bitcast | ConvertUToPtr if self.is_open(inst.id) && !is_pointer(first) => {
                self.from_integer = true;
                self.join(&[inst.id], MEMORY);
            }
            Bitcast | ConvertPtrToU if !is_pointer(inst.id) => self.to_integer.push(first),
            op if derives_pointer(op) => {
                self.cast(first, inst.id);
            }
            Phi | Select | PtrEqual | PtrNotEqual | PtrDiff => self.join(inst.args, inst.id),
            Load => self.join(&[inst.id], contents(first)),
            Store => self.join(&[inst.arg(1)], contents(first)),
            Variable => {
                self.join(inst.args_from(1), contents(inst.id));
                if self.is_open(inst.id) {
                    self.seeds.push((inst.id, bit(self.spaces.home(CrossWorkgroup, inst.id))));
                }
            }
            EntryPoint => {
                let kernel = self.code.def(self.symbols.resolve(inst.arg(1)));
                let parameters = kernel.into_iter().flat_map(|it| self.code.parameters(it));
                self.seeds.extend(parameters.map(|it| (it.id, bit(CrossWorkgroup))));
            }
            CompositeExtract => self.join(&[inst.id], MEMORY),
            CompositeInsert => self.join(&[first], MEMORY),
            CompositeConstruct | ConstantComposite | SpecConstantComposite => {
                self.join(inst.args, MEMORY);
            }
            ReturnValue => self.join(&[first], function),
            FunctionParameter => self.parameters.entry(function).or_default().push(inst.id),
            FunctionCall => {
                let callee = self.symbols.resolve(first);
                self.join(&[inst.id], callee);
                let parameters = self.parameters.get(&callee).cloned().unwrap_or_default();
                for (&argument, parameter) in inst.args_from(1).iter().zip(parameters) {
                    self.join(&[argument], parameter);
                }
            }
            _ => {}
        }
    }

    fn finish(mut self) -> HashMap<Id, u8> {
        let sets = self.spread();
        // A generic pointer may have another number than one to the same place in a named space.
        if !self.from_integer && sets.values().all(|set| set.count_ones() == 1) {
            return sets;
        }
        let exposed = std::mem::take(&mut self.to_integer);
        self.join(&exposed, MEMORY);
        self.spread()
    }

    fn spread(&self) -> HashMap<Id, u8> {
        let (mut sets, mut pending) = (HashMap::new(), self.seeds.clone());
        while let Some((id, spaces)) = pending.pop() {
            let set: &mut u8 = sets.entry(id).or_default();
            if spaces & !*set != 0 {
                *set |= spaces;
                let neighbours = self.neighbours.get(&id).into_iter().flatten();
                pending.extend(neighbours.map(|&id| (id, spaces)));
            }
        }
        sets
    }
}

//! Finds the address spaces that each generic pointer can lead to.
//!
//! Pointers that can flow into each other form a group. A group that leads to one space is written
//! as pointers to that space, and any other stays generic. When a variable is moved out of global
//! memory, global pointers are grouped in the same way.

use std::collections::HashMap;

use spirv::StorageClass::{self, CrossWorkgroup, Function, Generic, UniformConstant, Workgroup};
use spirv::{Decoration, Op};

use super::link::Symbols;
use super::mangling::tested_pointer;
use super::slots::Slots;
use crate::model::{Model, Type};
use crate::read::{Code, Id, Inst};

/// Stands for the pointers in composites, in integers and in memory other than a slot. The host can
/// write those, so they may always be global.
pub(crate) const MEMORY: Id = 0;

/// The spaces of OpenCL C. A set of them has a bit for each.
const SPACES: [StorageClass; 4] = [CrossWorkgroup, Workgroup, Function, UniformConstant];

fn bit(class: StorageClass) -> u8 {
    let class =
        if matches!(class, StorageClass::Private | StorageClass::Input) { Function } else { class };
    1 << SPACES.iter().position(|&space| space == class).unwrap_or(0)
}

#[derive(Default)]
pub(crate) struct Spaces {
    /// The spaces of each value, of each function's result and of each slot's contents.
    sets: HashMap<Id, u8>,
    /// The variables that are declared in global memory and live elsewhere.
    moved: HashMap<Id, StorageClass>,
    is_any_tested: bool,
}

impl Spaces {
    /// `moves_constants` puts the global variables that are never written in constant memory.
    /// Built-in variables are always private.
    pub fn new(
        (code, model): (&Code, &Model),
        symbols: &Symbols,
        slots: &Slots,
        functions: &[Inst<'_>],
        moves_constants: bool,
    ) -> Self {
        let is_global = |it: &Inst<'_>| it.op == Op::Variable && it.arg(0) == CrossWorkgroup as u32;
        let moved = code.globals().filter(is_global).filter_map(|inst| {
            let is_constant = model.decorations.has(symbols.resolve(inst.id), Decoration::Constant);
            match symbols.built_in(inst.id) {
                Some(_) => Some((inst.id, Function)),
                None => (moves_constants && is_constant).then_some((inst.id, UniformConstant)),
            }
        });
        let spaces = Self { sets: HashMap::new(), moved: moved.collect(), is_any_tested: false };
        let is_needed =
            |inst: Inst<'_>| inst.op == Op::TypePointer && inst.arg(0) == Generic as u32;
        if spaces.moved.is_empty() && !code.globals().any(is_needed) {
            return spaces;
        }
        let mut groups = Groups {
            code,
            model,
            symbols,
            slots,
            spaces: &spaces,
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
        let mut all = functions.iter().flat_map(|&function| code.body(function));
        let is_any_tested = all.any(|inst| tested_pointer(symbols, inst).is_some());
        Self { sets: groups.finish(), is_any_tested, ..spaces }
    }

    /// Whether pointers of this class are given a space by their group.
    pub fn is_open(&self, class: StorageClass) -> bool {
        class == Generic || (class == CrossWorkgroup && !self.moved.is_empty())
    }

    /// The class that the source gives the pointer `id`, which is declared with `class`.
    pub fn resolve(&self, class: StorageClass, id: Id) -> StorageClass {
        if !self.is_open(class) {
            return class;
        }
        let mut spaces = self.possible(id);
        let first = spaces.next().unwrap_or(CrossWorkgroup);
        if spaces.next().is_some() { Generic } else { first }
    }

    /// The spaces that the generic pointer `id` can lead to.
    pub fn possible(&self, id: Id) -> impl Iterator<Item = StorageClass> + use<> {
        let set = self.sets.get(&id).copied().unwrap_or(0);
        SPACES.into_iter().filter(move |&space| set & bit(space) != 0)
    }

    /// Where the variable `id` lives, which is declared with `class`.
    pub fn home(&self, class: StorageClass, id: Id) -> StorageClass {
        self.moved.get(&id).copied().unwrap_or(class)
    }

    /// Whether the program asks where a generic pointer leads. Intel's CPU driver cannot tell.
    pub fn are_tested(&self) -> bool {
        self.is_any_tested
    }

    /// Whether a generic pointer can lead to constant memory, which those of OpenCL C cannot.
    pub fn mix_with_constants(&self) -> bool {
        self.sets.values().any(|&set| set & bit(UniformConstant) != 0 && set.count_ones() > 1)
    }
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
            Bitcast
            | CopyObject
            | PtrCastToGeneric
            | GenericCastToPtr
            | AccessChain
            | InBoundsAccessChain
            | PtrAccessChain
            | InBoundsPtrAccessChain => {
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

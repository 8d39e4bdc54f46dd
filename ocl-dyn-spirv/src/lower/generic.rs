//! Finds the address space behind each generic pointer.
//!
//! Few devices have generic pointers, yet `llvm-spirv` writes some even for OpenCL C 1.2. Pointers
//! that can flow into each other form a group. If no group mixes address spaces, the source names
//! each group's own. Otherwise all stay generic.

use std::collections::HashMap;

use spirv::{Op, StorageClass};

use super::link::Symbols;
use super::origin::Slots;
use crate::model::{Model, Type};
use crate::read::{Code, Id, Inst};

/// Stands for the pointers in composites, in integers and in memory other than a slot. The host can
/// write those, so they are taken to be global.
pub(super) const MEMORY: Id = 0;

/// The class of each value, of each function's result and of each slot's contents. `None` if
/// generic pointers are needed.
pub(super) struct Spaces(Option<HashMap<Id, StorageClass>>);

impl Spaces {
    pub fn new(
        code: &Code,
        model: &Model,
        symbols: &Symbols,
        slots: &Slots,
        functions: &[Inst<'_>],
    ) -> Self {
        let mut graph = Graph {
            code,
            model,
            symbols,
            slots,
            neighbours: HashMap::new(),
            seeds: vec![(MEMORY, StorageClass::CrossWorkgroup)],
            parameters: HashMap::new(),
            to_integer: Vec::new(),
            from_integer: false,
        };
        let generic = StorageClass::Generic as u32;
        if code.globals().any(|inst| inst.op == Op::TypePointer && inst.arg(0) == generic) {
            code.globals().for_each(|inst| graph.add(inst.operation(), MEMORY));
            for &function in functions {
                code.body(function).for_each(|inst| graph.add(inst, function.id));
            }
        }
        Self(graph.spread())
    }

    /// The class that the source gives the pointer `id`, which is declared with `class`.
    pub fn resolve(&self, class: StorageClass, id: Id) -> StorageClass {
        match (&self.0, class) {
            (Some(classes), StorageClass::Generic) => {
                classes.get(&id).copied().unwrap_or(StorageClass::CrossWorkgroup)
            }
            _ => class,
        }
    }
}

struct Graph<'a> {
    code: &'a Code,
    model: &'a Model,
    symbols: &'a Symbols,
    slots: &'a Slots,
    neighbours: HashMap<Id, Vec<Id>>,
    seeds: Vec<(Id, StorageClass)>,
    parameters: HashMap<Id, Vec<Id>>,
    to_integer: Vec<Id>,
    from_integer: bool,
}

impl Graph<'_> {
    fn class(&self, id: Id) -> Option<StorageClass> {
        match self.model.types[self.model.type_of(self.code, id)] {
            Type::Pointer(class, _) => Some(class),
            _ => None,
        }
    }

    /// Whether `id` is a generic pointer. Null fits every group, so it joins none.
    fn is_generic(&self, id: Id) -> bool {
        self.class(id) == Some(StorageClass::Generic)
            && self.code.def(id).is_some_and(|def| !matches!(def.op, Op::ConstantNull | Op::Undef))
    }

    /// Puts those of `values` that are generic pointers in the group of `other`.
    fn join(&mut self, values: &[Id], other: Id) {
        for &value in values {
            if self.is_generic(value) {
                self.neighbours.entry(value).or_default().push(other);
                self.neighbours.entry(other).or_default().push(value);
            }
        }
    }

    fn add(&mut self, inst: Inst<'_>, function: Id) {
        use Op::*;
        let slots = self.slots;
        let contents = |pointer| if slots.contains(pointer) { pointer } else { MEMORY };
        let first = inst.arg(0);
        match inst.op {
            PtrCastToGeneric => self.seeds.extend(self.class(first).map(|class| (inst.id, class))),
            Bitcast | ConvertUToPtr if self.is_generic(inst.id) && self.class(first).is_none() => {
                self.from_integer = true;
                self.join(&[inst.id], MEMORY);
            }
            Bitcast | ConvertPtrToU if self.class(inst.id).is_none() => self.to_integer.push(first),
            Bitcast
            | CopyObject
            | AccessChain
            | InBoundsAccessChain
            | PtrAccessChain
            | InBoundsPtrAccessChain => self.join(&[first], inst.id),
            Phi | Select | PtrEqual | PtrNotEqual | PtrDiff => self.join(inst.args, inst.id),
            Load => self.join(&[inst.id], contents(first)),
            Store => self.join(&[inst.arg(1)], contents(first)),
            Variable => self.join(inst.args_from(1), contents(inst.id)),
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

    fn spread(mut self) -> Option<HashMap<Id, StorageClass>> {
        if self.from_integer {
            let exposed = std::mem::take(&mut self.to_integer);
            self.join(&exposed, MEMORY);
        }
        let mut classes = HashMap::new();
        while let Some((id, class)) = self.seeds.pop() {
            if *classes.entry(id).or_insert(class) != class {
                return None;
            }
            let neighbours = self.neighbours.remove(&id).unwrap_or_default();
            self.seeds.extend(neighbours.into_iter().map(|id| (id, class)));
        }
        Some(classes)
    }
}

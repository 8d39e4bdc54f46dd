//! Finds the address spaces that each generic pointer can lead to.
//!
//! Pointers that can flow into each other form a group. A group that leads to one space is written
//! as pointers to that space, and any other stays generic. When a variable is moved out of global
//! memory, global pointers are grouped in the same way.

mod groups;

use std::collections::HashMap;

use spirv::StorageClass::{self, CrossWorkgroup, Function, Generic, UniformConstant, Workgroup};
use spirv::{Decoration, Op};

use super::Program;
use super::mangling::tested_pointer;
use super::slots::Slots;
use crate::read::{Id, Inst};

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
        program: &Program<'_>,
        slots: &Slots,
        functions: &[Inst<'_>],
        moves_constants: bool,
    ) -> Self {
        let Program { code, model, symbols } = *program;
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
        let sets = groups::sets(program, slots, &spaces, functions);
        let mut all = functions.iter().flat_map(|&function| code.body(function));
        let is_any_tested = all.any(|inst| tested_pointer(symbols, inst).is_some());
        Self { sets, is_any_tested, ..spaces }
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

//! The instructions at which a work-item waits for its whole work-group.

use std::collections::HashMap;

use spirv::Op;

use super::Program;
use crate::analysis::link::Symbols;
use crate::analysis::mangling::Mangled;
use crate::model::Model;
use crate::read::{Id, Inst};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wait {
    /// A barrier or a work-group operation.
    Barrier,
    /// A call to a function that has one, and that `may_skip` it on some path.
    Call { may_skip: bool },
}

pub(super) struct Waits<'a> {
    model: &'a Model,
    symbols: &'a Symbols,
    /// The functions that wait, each with whether it may return without doing so.
    functions: HashMap<Id, bool>,
}

impl<'a> Waits<'a> {
    pub fn new(&Program { model, symbols, .. }: &Program<'a>) -> Self {
        Self { model, symbols, functions: HashMap::new() }
    }

    pub fn add(&mut self, function: Id, may_skip: bool) {
        self.functions.insert(function, may_skip);
    }

    /// The function that `inst` calls, if it waits.
    pub fn callee(&self, inst: Inst<'_>) -> Option<Id> {
        let callee = (inst.op == Op::FunctionCall).then(|| self.symbols.resolve(inst.arg(0)));
        callee.filter(|id| self.functions.contains_key(id))
    }

    pub fn of(&self, inst: Inst<'_>) -> Option<Wait> {
        let imported = (inst.op == Op::FunctionCall).then(|| self.symbols.missing(inst.arg(0)));
        let imported = imported.flatten().and_then(Mangled::name_of).unwrap_or_default();
        let waits = imported == "barrier"
            || imported.starts_with("work_group_")
            || self.model.waits_for_group(inst);
        match self.callee(inst) {
            Some(callee) => Some(Wait::Call { may_skip: self.functions[&callee] }),
            None => waits.then_some(Wait::Barrier),
        }
    }
}

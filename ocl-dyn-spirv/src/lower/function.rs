//! Function definitions.

use std::collections::{BTreeSet, HashMap};

use spirv::{Decoration, FunctionParameterAttribute as Attribute, Op, StorageClass};

use super::loop_result::LoopResults;
use super::op::{Hints, SCRATCH};
use super::scope::Scopes;
use super::writer::Writer;
use crate::Result;
use crate::analysis::flow::{Form, Plan};
use crate::analysis::offsets::Offsets;
use crate::checked::may_wait;
use crate::read::Id;

/// The function being written. The value `%7` is `v7` there.
#[derive(Default)]
pub(super) struct Frame {
    /// The position of the `OpFunction`.
    pub start: usize,
    /// The declarations of variables.
    pub head: String,
    pub body: String,
    pub temporaries: usize,
    /// The positions of the constants and built-ins that are worked out before the first block.
    pub constants: BTreeSet<usize>,
    /// The variables of the kernel that this function or its callees use.
    pub kernel_variables: BTreeSet<Id>,
    pub hints: HashMap<Id, Hints>,
    pub loop_results: LoopResults,
    pub offsets: Offsets,
    pub scopes: Scopes,
    /// In lockstep, the condition under which the current instruction's result counts.
    pub guard: Option<String>,
    /// Whether every value must outlive the round of the loop that computes it.
    pub is_stepped: bool,
    /// Whether it is a checked kernel's, and so must have no undefined behaviour.
    pub is_checked: bool,
    /// Whether a work-item that has failed a check may return early, as none waits for it.
    pub may_leave: bool,
    /// The generic pointers whose space the current statement has tested.
    pub known_spaces: Vec<(Id, StorageClass)>,
}

/// What a caller must know of a function.
pub(super) struct Written {
    pub parameters: Vec<Id>,
    /// Their addresses follow the function's own parameters.
    pub kernel_variables: BTreeSet<Id>,
}

impl<'a> Writer<'a> {
    pub fn function(&mut self, plan: &Plan<'a>) -> Result<()> {
        let (function, is_stepped) = (plan.function, plan.form == Form::Steps);
        let offsets = Offsets::new(self.code, self.model, &plan.flow)?;
        self.frame = Frame { start: function.at, offsets, is_stepped, ..Frame::default() };
        if let Some(guarded) = self.guarded.get(&function.id) {
            let mut all = self.code.body(function);
            self.frame.is_checked = true;
            self.frame.may_leave =
                guarded.may_fault && !all.any(|inst| may_wait(self.symbols, inst));
        }
        self.inst = function;
        self.blocks(plan)?;
        let body = self.take_body()?;
        self.constants(body.len())?;

        self.inst = function;
        let parameters: Vec<_> = self.code.parameters(function).map(|inst| inst.id).collect();
        let kernel_variables = std::mem::take(&mut self.frame.kernel_variables);
        let mut list = Vec::new();
        for &id in parameters.iter().chain(&kernel_variables) {
            let ty = self.type_of(id);
            let name = match self.handle_type(ty)? {
                Some(name) => name,
                None if id == SCRATCH => "local void*".into(),
                None => self.value_type(id, ty)?,
            };
            list.push(format!("{name}{} v{id}", self.restrict(id)));
        }
        if self.frame.is_checked {
            list.push(self.fault_parameter().into());
        }
        let result = self.value_type(function.id, self.model.types.of(function.ty))?;
        let (storage, list) = (self.function_storage(), list.join(", "));
        let signature = format!("\n{storage}{result} spv_f{}({list}) {{\n", function.id);
        let Frame { head, body: constants, .. } = std::mem::take(&mut self.frame);
        self.file.functions.extend([&signature, &head, &constants, &body, "}\n"]);
        self.written.insert(function.id, Written { parameters, kernel_variables });
        self.check_size(0)
    }

    /// The qualifier of a pointer parameter that nothing else aliases.
    pub fn restrict(&self, id: Id) -> &'static str {
        let decorations = &self.model.decorations;
        let is_alone = decorations.has(id, Decoration::Restrict)
            || decorations.has_attribute(id, Attribute::NoAlias);
        if is_alone && self.is_pointer(self.type_of(id)) { " restrict" } else { "" }
    }

    /// Works out the constants that the function uses, each after those it is made of.
    fn constants(&mut self, mut pending: usize) -> Result<()> {
        let (mut parts, mut done) = (Vec::new(), BTreeSet::new());
        while let Some(at) = self.frame.constants.pop_last() {
            let Some(inst) = self.code.at(at).filter(|_| done.insert(at)) else {
                continue;
            };
            self.inst = inst;
            if inst.op == Op::Variable {
                let (ty, value) = (self.contents(inst)?.1, self.built_in(inst.id)?);
                let ty = self.memory_type(ty)?;
                self.frame.head += &format!("  {ty} v{} = {value};\n", inst.id);
                continue;
            }
            self.instruction(inst.operation())?;
            pending += self.frame.body.len();
            parts.push(std::mem::take(&mut self.frame.body));
            self.check_size(pending)?;
        }
        self.frame.body = parts.into_iter().rev().collect();
        Ok(())
    }
}

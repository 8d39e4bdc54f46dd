//! Functions, their blocks and branches, and calls.

use std::collections::{BTreeSet, HashMap};

use spirv::{Decoration, FunctionParameterAttribute as Attribute, LoopControl, Op};

use super::op::Hints;
use super::origin::only;
use super::writer::Writer;
use crate::Result;
use crate::model::{Ty, Type, mask};
use crate::read::{Flow, Id, Inst};

/// The function being written. The value `%7` is `v7` there, and the block `%7` is `L7`.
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
}

/// What a caller must know of a function.
pub(super) struct Written {
    pub parameters: Vec<Id>,
    /// Their addresses follow the function's own parameters.
    pub kernel_variables: BTreeSet<Id>,
}

impl<'a> Writer<'a> {
    pub fn function(&mut self, function: Inst<'a>) -> Result<()> {
        self.frame = Frame { start: function.at, ..Frame::default() };
        self.blocks(function)?;
        let body = std::mem::take(&mut self.frame.body);
        self.constants(body.len())?;

        self.inst = function;
        let parameters: Vec<_> = self.code.parameters(function).map(|inst| inst.id).collect();
        let kernel_variables = std::mem::take(&mut self.frame.kernel_variables);
        let mut list = Vec::new();
        for &id in parameters.iter().chain(&kernel_variables) {
            let ty = self.type_of(id);
            let name = self.handle_type(ty)?.map_or_else(|| self.value_type(id, ty), Ok)?;
            list.push(format!("{name}{} v{id}", self.restrict(id)));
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

    /// A block that leads to an `OpPhi` sets a variable that only the phi reads. So phis that use
    /// each other's values get the old ones.
    fn blocks(&mut self, function: Inst<'a>) -> Result<()> {
        let code = self.code;
        let flow = Flow::new(code, function);
        let mut moves = vec![Vec::new(); flow.blocks.len()];
        let mut pragmas = vec![None; flow.blocks.len()];
        for (rank, block) in flow.blocks.iter().enumerate() {
            for inst in block.body(code) {
                if inst.op == Op::LoopMerge {
                    pragmas[rank] = unroll_pragma(inst);
                }
                for pair in inst.args.chunks_exact(2).take_while(|_| inst.op == Op::Phi) {
                    if let Some(parent) = flow.rank(pair[1]) {
                        moves[parent].push((inst, pair[0]));
                    }
                }
            }
        }
        for (rank, block) in flow.blocks.iter().enumerate() {
            let label = block.label.id;
            self.frame.body += &format!("L{label}:;\n");
            if let Some(pragma) = &pragmas[rank] {
                // A pragma needs a loop statement. The branches back to here go through its end.
                self.line(pragma);
                self.line(format_args!("for (;;) {{ goto body{label}; again{label}:; }}"));
                self.frame.body += &format!("body{label}:;\n");
            }
            for inst in block.body(code) {
                self.instruction(inst)?;
                self.check_size(0)?;
            }
            for &(phi, value) in &moves[rank] {
                self.inst = phi;
                let value = self.value(value)?;
                self.line(format_args!("p{} = {value};", phi.id));
            }
            self.terminator(function, block.terminator, |to| match flow.rank(to) {
                Some(next) if next <= rank && pragmas[next].is_some() => format!("goto again{to};"),
                _ => format!("goto L{to};"),
            })?;
        }
        Ok(())
    }

    pub fn phi(&mut self, inst: Inst<'_>) -> Result<String> {
        let ty = self.value_type(inst.id, self.model.types.of(inst.ty))?;
        self.frame.head += &format!("  {ty} p{};\n", inst.id);
        Ok(format!("p{}", inst.id))
    }

    fn terminator(
        &mut self,
        function: Inst<'_>,
        inst: Inst<'a>,
        jump: impl Fn(Id) -> String,
    ) -> Result<()> {
        self.inst = inst;
        let text = match (inst.op, self.model.types.of(function.ty)) {
            (Op::Branch, _) => jump(inst.arg(0)),
            (Op::BranchConditional, _) => {
                let condition = self.value(inst.arg(0))?;
                format!("if ({condition}) {} else {}", jump(inst.arg(1)), jump(inst.arg(2)))
            }
            (Op::Switch, _) => {
                let selector = self.operand(0)?;
                let words = self.code.case_words(inst.arg(0));
                self.line(format_args!("switch ({selector}) {{"));
                for case in inst.args_from(2).chunks_exact(words + 1) {
                    let bits = case[..words].iter().rfold(0, |all, &it| all << 32 | u64::from(it));
                    let literal = selector.num.literal(bits & mask(selector.num.bits));
                    self.line(format_args!("case {literal}: {}", jump(case[words])));
                }
                format!("default: {}\n  }}", jump(inst.arg(1)))
            }
            (Op::ReturnValue, _) => format!("return {};", self.value(inst.arg(0))?),
            (_, Ty::VOID) => "return;".into(),
            (_, result) => format!("return {};", self.zero(result)?),
        };
        self.line(text);
        Ok(())
    }

    pub fn call(&mut self, inst: Inst<'a>) -> Result<String> {
        let callee = self.symbols.resolve(inst.arg(0));
        let Some(Written { parameters, kernel_variables }) = self.written.get(&callee) else {
            return self.imported_call(callee);
        };
        let (parameters, kernel_variables) = (parameters.clone(), kernel_variables.clone());
        let needs_copies = !self.only_forwards(inst);
        let mut arguments = Vec::new();
        for (&id, parameter) in inst.args_from(1).iter().zip(parameters) {
            let ty = self.type_of(parameter);
            arguments.push(match self.model.types[ty] {
                Type::Image(_) | Type::Sampler => self.handle(id)?,
                Type::Pointer(..) if needs_copies && self.is_by_value(parameter) => {
                    only(self.copy_argument(id, parameter)?)
                }
                Type::Pointer(..) if ty != self.type_of(id) => {
                    only(format!("({}){}", self.value_type(parameter, ty)?, self.value(id)?))
                }
                _ => only(self.value(id)?),
            });
        }
        arguments.extend(kernel_variables.iter().map(|id| only(format!("v{id}"))));
        self.frame.kernel_variables.extend(kernel_variables);
        let call = self.choose(&arguments, |all| format!("spv_f{callee}({})", all.join(", ")))?;
        match self.model.types.of(inst.ty) {
            ty if ty == self.type_of(callee) => Ok(call),
            ty => Ok(format!("({}){call}", self.value_type(inst.id, ty)?)),
        }
    }

    fn is_by_value(&self, parameter: Id) -> bool {
        self.model.decorations.has_attribute(parameter, Attribute::ByVal)
    }

    /// Whether `call` is all that the current function does, with its own parameters in order, and
    /// what the callee takes by value is already a copy.
    fn only_forwards(&self, call: Inst<'_>) -> bool {
        let mut own = self.code.starting_at(self.frame.start).skip(1);
        let theirs = &self.written[&self.symbols.resolve(call.arg(0))].parameters;
        call.args_from(1).iter().zip(theirs).all(|(&id, &parameter)| {
            own.next().is_some_and(|inst| inst.id == id)
                && self.is_by_value(id) == self.is_by_value(parameter)
        }) && own.map(|inst| inst.op).take(3).eq([Op::Label, Op::FunctionCall, Op::Return])
    }

    /// The address of a new copy of what `pointer` points to.
    fn copy_argument(&mut self, pointer: Id, parameter: Id) -> Result<String> {
        let (ty, name) = (self.contents(self.def(parameter)?)?.1, self.temporary());
        let declaration = self.declaration(parameter, ty, &name)?;
        let mut source = self.address(pointer, &[])?;
        source.align = source.align.or(self.declared_alignment(parameter));
        let value = self.read(&source, ty)?;
        let name = self.object(parameter, ty, name);
        let member = if self.is_pointer(ty) { ".p" } else { "" };
        self.line(format_args!("{declaration}; {name}{member} = {value};"));
        Ok(format!("&{name}"))
    }
}

fn unroll_pragma(merge: Inst<'_>) -> Option<String> {
    let control = LoopControl::from_bits_retain(merge.arg(2));
    if control.contains(LoopControl::DONT_UNROLL) {
        Some("#pragma unroll 1".into())
    } else if control.contains(LoopControl::PARTIAL_COUNT) {
        // Five of the lower bits come with a literal each.
        let count = merge.arg(3 + (control.bits() & 0xf8).count_ones() as usize);
        Some(format!("#pragma unroll {}", count.clamp(1, 1024)))
    } else {
        control.contains(LoopControl::UNROLL).then(|| "#pragma unroll".into())
    }
}

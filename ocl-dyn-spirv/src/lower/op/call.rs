//! Calls, with copies of the arguments that are passed by value.

use spirv::{FunctionParameterAttribute as Attribute, Op};

use crate::Result;
use crate::checked::Intrinsic;
use crate::lower::function::Written;
use crate::lower::origin::only;
use crate::lower::writer::Writer;
use crate::model::Type;
use crate::read::{Id, Inst};

impl<'a> Writer<'a> {
    pub(super) fn call(&mut self, inst: Inst<'a>) -> Result<String> {
        let callee = self.symbols.resolve(inst.arg(0));
        let number = self.model.constants.int(callee).filter(|_| self.frame.is_checked);
        if let Some(intrinsic) = number.and_then(Intrinsic::of) {
            return self.intrinsic(intrinsic, inst);
        }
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
                _ => only(self.passed(id, parameter, ty)?),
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
        let name = self.object(parameter, ty, name);
        // Rusticl garbles a struct that holds a packed one when it is assigned whole.
        if self.copies_words(&[&source]) || self.target.cautious {
            let (layout, mut copy) = (self.layout(ty)?, self.address(pointer, &[])?);
            let align = source.align.unwrap_or(layout.align).min(layout.align);
            copy.pointer.text = format!("&{name}");
            self.line(format_args!("{declaration};"));
            self.copy_words(&copy, Some(&source), layout.size, align);
            return Ok(copy.pointer.text);
        }
        let value = self.read(&source, ty)?;
        let member = if self.is_pointer(ty) { ".p" } else { "" };
        self.line(format_args!("{declaration}; {name}{member} = {value};"));
        Ok(format!("&{name}"))
    }
}

//! Variables: where each is declared, and what it starts with.

use std::collections::{BTreeMap, BTreeSet};

use spirv::{Op, StorageClass};

use super::dead_end::HIDDEN_ZERO;
use super::writer::Writer;
use crate::Result;
use crate::analysis::link::undefined;
use crate::model::{Ty, Type};
use crate::read::{Id, Inst};

/// Where a variable is declared in the source.
#[derive(PartialEq)]
pub(super) enum Home {
    Function,
    /// In each kernel that needs it. Functions get its address as a parameter.
    Kernel,
    Program,
}

impl Writer<'_> {
    /// The class and the type of what a variable holds.
    pub fn contents(&self, variable: Inst<'_>) -> Result<(StorageClass, Ty)> {
        match self.model.types[self.model.types.of(variable.ty)] {
            Type::Pointer(class, ty) => Ok((class, ty)),
            _ => Err(self.refuse("an operand is not a pointer")),
        }
    }

    pub fn home(&self, variable: Inst<'_>) -> Home {
        match StorageClass::from_u32(variable.arg(0)) {
            Some(StorageClass::Function) if variable.at > self.frame.start => Home::Function,
            Some(StorageClass::Function | StorageClass::Private | StorageClass::Workgroup) => {
                Home::Kernel
            }
            _ => Home::Program,
        }
    }

    /// The variable that `id` leads to, if that is declared as the pointer that it holds.
    pub fn pointer_slot(&self, id: Id) -> Option<Id> {
        self.slots.get(id).filter(|&slot| {
            self.code.def(slot).is_some_and(|def| self.home(def) == Home::Function)
                && self
                    .model
                    .types
                    .pointee(self.type_of(slot))
                    .is_some_and(|ty| self.is_pointer(ty))
        })
    }

    pub fn is_pointer(&self, ty: Ty) -> bool {
        self.model.types.pointee(ty).is_some()
    }

    /// Lowers an `OpVariable` in a function.
    pub fn variable(&mut self, inst: Inst<'_>) -> Result<()> {
        if self.home(inst) != Home::Function {
            return Ok(());
        }
        let ((_, ty), name) = (self.contents(inst)?, format!("v{}", inst.id));
        let mut declaration = match self.pointer_slot(inst.id) {
            Some(_) => format!("{} {name}", self.value_type(inst.id, ty)?),
            None => self.declaration(inst.id, ty, &name)?,
        };
        let is_plain = self.pointer_slot(inst.id).is_some()
            || !(self.is_pointer(ty) || self.is_boxed(inst.id, ty));
        if self.avoids_dead_ends && is_plain {
            declaration += &self.cleared(inst.id, ty)?;
        }
        self.frame.head += &format!("  {declaration};\n");
        inst.args.get(1).map_or(Ok(()), |&value| self.store(inst.id, value, &[]))
    }

    /// A variable as an operand.
    pub fn variable_address(&mut self, declared: Inst<'_>) -> Result<String> {
        let variable = self.def(self.symbols.resolve(declared.id))?;
        let (mut address, space) = self.named_address(variable)?;
        if self.spaces.resolve(self.contents(declared)?.0, declared.id) == StorageClass::Generic {
            address = self.generic(&address, space);
        } else if variable.id == declared.id {
            return Ok(address);
        }
        Ok(format!("(({}){address})", self.value_type(declared.id, self.type_of(declared.id))?))
    }

    /// The address of a variable, and the space that it lives in.
    pub fn named_address(&mut self, variable: Inst<'_>) -> Result<(String, &'static str)> {
        let (id, (class, ty)) = (variable.id, self.contents(variable)?);
        if let Some(name) = self.symbols.missing(id) {
            return Err(undefined(name));
        }
        let address = match self.home(variable) {
            _ if self.symbols.built_in(id).is_some() => {
                self.frame.constants.insert(variable.at);
                format!("(&v{id})")
            }
            Home::Function => format!("(&{})", self.object(id, ty, format_args!("v{id}"))),
            Home::Kernel => {
                self.frame.kernel_variables.insert(id);
                format!("v{id}")
            }
            Home::Program => {
                self.file.used_variables.insert(id);
                match self.bare_pointer(id, ty) {
                    Some(_) => format!("((global {}*)&spv_g{id})", self.memory_type(ty)?),
                    None => format!("(&{})", self.object(id, ty, format_args!("spv_g{id}"))),
                }
            }
        };
        Ok((address, self.space(self.spaces.home(class, id))?))
    }

    /// Declares, in a kernel, a variable whose home is there, and returns its address.
    pub fn kernel_variable(&mut self, id: Id) -> Result<String> {
        self.inst = self.def(id)?;
        let (class, ty) = self.contents(self.inst)?;
        let mut text = self.declaration(id, ty, &format!("v{id}"))?;
        let value = self.code.def(self.inst.arg(1)).filter(|value| value.op != Op::Undef);
        match (class, value) {
            (StorageClass::Workgroup, None) => text.insert_str(0, "local "),
            (StorageClass::Workgroup, _) => {
                return Err(self.refuse("OpenCL C cannot initialize local memory"));
            }
            (_, Some(_)) => text += &format!(" = {}", self.start_value(self.inst)?),
            _ => {}
        }
        self.line(format_args!("{text};"));
        self.check_size(0)?;
        let address = format!("&{}", self.object(id, ty, format_args!("v{id}")));
        // Where it does not vectorize, Intel's CPU driver lets work-groups share a local variable
        // whose plain address is one of several values of a pointer.
        let is_hidden = self.avoids_dead_ends && class == StorageClass::Workgroup;
        Ok(if is_hidden { format!("{address} + {HIDDEN_ZERO}") } else { address })
    }

    /// Defines the program-scope variables in use, and those that they point to.
    pub fn program_variables(&mut self) -> Result<()> {
        let (mut definitions, mut pointed_to) = (BTreeMap::new(), BTreeSet::new());
        let mut pending = std::mem::take(&mut self.file.used_variables);
        let mut size = 0;
        while let Some(id) = pending.pop_first() {
            self.inst = self.def(id)?;
            let (class, ty) = self.contents(self.inst)?;
            let space = self.space(self.spaces.home(class, id))?;
            match space {
                "constant" => {}
                "global" => self.need_feature("__opencl_c_program_scope_global_variables")?,
                _ => return Err(self.refuse(format!("a {class:?} variable is not supported"))),
            }
            let head = match self.bare_pointer(id, ty) {
                Some(to) => format!("{} void* {space} spv_g{id}", self.space(to)?),
                None => format!("{space} {}", self.declaration(id, ty, &format!("spv_g{id}"))?),
            };
            let value = self.start_value(self.inst)?;
            let is_misplaced = self.target.misplaces_addresses
                && space == "global"
                && !self.file.used_variables.is_empty()
                && matches!(self.bare_pointer(id, ty), None | Some(StorageClass::UniformConstant));
            if is_misplaced {
                return Err(self.refuse("the device cannot start global memory with this address"));
            }
            size += value.len();
            self.check_size(size)?;
            definitions.insert(id, (head, value));
            for other in std::mem::take(&mut self.file.used_variables) {
                pointed_to.extend((other > id).then_some(other));
                pending.extend((!definitions.contains_key(&other)).then_some(other));
            }
        }
        let early = pointed_to.iter().map(|id| format!("extern {};\n", definitions[id].0));
        self.file.variables.extend(early);
        let all = definitions.values().map(|(head, value)| format!("{head} = {value};\n"));
        self.file.variables.extend(all);
        Ok(())
    }
}

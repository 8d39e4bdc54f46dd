//! Variables, and the initializers of those at program scope.

use std::collections::{BTreeMap, BTreeSet};

use spirv::{Decoration, Op, StorageClass};

use super::ctype::aligned;
use super::generic::MEMORY;
use super::link::undefined;
use super::number::Num;
use super::writer::Writer;
use crate::Result;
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

impl<'a> Writer<'a> {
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

    /// The alignment that decorations promise for the pointer `id`.
    pub fn declared_alignment(&self, id: Id) -> Option<u64> {
        let literal = |decoration| self.model.decorations.literal(id, decoration);
        let by_id = || self.model.constants.int(literal(Decoration::AlignmentId)?);
        let align = literal(Decoration::Alignment).map(u64::from).or_else(by_id)?;
        Some(1 << (align | 1 << 16).trailing_zeros())
    }

    /// `TYPE NAME` for a variable that holds a `ty`, aligned as the pointer `id` is decorated.
    pub fn declaration(&mut self, id: Id, ty: Ty, name: &str) -> Result<String> {
        let align = aligned(self.declared_alignment(id).unwrap_or(1), self.layout(ty)?.align);
        Ok(format!("{} {name}{align}", self.memory_type(ty)?))
    }

    /// Whether `id` is a variable that is declared as the pointer that it holds.
    pub fn is_pointer_slot(&self, id: Id) -> bool {
        self.slots.contains(id)
            && self.code.def(id).is_some_and(|def| self.home(def) == Home::Function)
            && self.model.types.pointee(self.type_of(id)).is_some_and(|ty| self.is_pointer(ty))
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
        let declaration = match self.is_pointer_slot(inst.id) {
            true => format!("{} {name}", self.value_type(inst.id, ty)?),
            false => self.declaration(inst.id, ty, &name)?,
        };
        self.frame.head += &format!("  {declaration};\n");
        inst.args.get(1).map_or(Ok(()), |&value| self.store(inst.id, value, &[]))
    }

    pub fn variable_address(&mut self, declared: Inst<'_>) -> Result<String> {
        if self.symbols.built_in(declared.id).is_some() {
            self.frame.constants.insert(declared.at);
            return Ok(format!("(&v{})", declared.id));
        }
        let variable = self.def(self.symbols.resolve(declared.id))?;
        let id = variable.id;
        if let Some(name) = self.symbols.missing(id) {
            return Err(undefined(name));
        }
        let address = match self.home(variable) {
            Home::Function => format!("(&v{id})"),
            Home::Kernel => {
                self.frame.kernel_variables.insert(id);
                format!("v{id}")
            }
            Home::Program => {
                self.file.used_variables.insert(id);
                format!("(&spv_g{id})")
            }
        };
        if id == declared.id {
            return Ok(address);
        }
        Ok(format!("(({}){address})", self.value_type(id, self.model.types.of(declared.ty))?))
    }

    /// Declares, in a kernel, a variable whose home is there.
    pub fn kernel_variable(&mut self, id: Id) -> Result<()> {
        self.inst = self.def(id)?;
        let (class, ty) = self.contents(self.inst)?;
        let mut text = self.declaration(id, ty, &format!("v{id}"))?;
        let value = self.code.def(self.inst.arg(1)).filter(|value| value.op != Op::Undef);
        match (class, value) {
            (StorageClass::Workgroup, None) => text.insert_str(0, "local "),
            (StorageClass::Workgroup, _) => {
                return Err(self.refuse("OpenCL C cannot initialize local memory"));
            }
            (_, Some(value)) => {
                text += " = ";
                self.initializer(value, &mut text)?;
            }
            _ => {}
        }
        self.line(format_args!("{text};"));
        self.check_size(0)
    }

    /// Defines the program-scope variables in use, and those that they point to.
    pub fn program_variables(&mut self) -> Result<()> {
        let (mut definitions, mut pointed_to) = (BTreeMap::new(), BTreeSet::new());
        let mut pending = std::mem::take(&mut self.file.used_variables);
        let mut size = 0;
        while let Some(id) = pending.pop_first() {
            self.inst = self.def(id)?;
            let (class, ty) = self.contents(self.inst)?;
            let space = self.space(class)?;
            match space {
                "constant" => {}
                "global" => self.need_feature("__opencl_c_program_scope_global_variables")?,
                _ => return Err(self.refuse(format!("a {class:?} variable is not supported"))),
            }
            let head = format!("{space} {}", self.declaration(id, ty, &format!("spv_g{id}"))?);
            let mut value = String::new();
            match self.code.def(self.inst.arg(1)) {
                Some(initializer) => self.initializer(initializer, &mut value)?,
                None => value = self.zero_initializer(ty)?,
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

    fn zero_initializer(&mut self, ty: Ty) -> Result<String> {
        if self.is_aggregate(ty) || self.is_pointer(ty) { Ok("{}".into()) } else { self.zero(ty) }
    }

    /// Appends `value` as a constant expression. It recurses as deep as the type is nested, which
    /// declaring the variable has limited.
    fn initializer(&mut self, value: Inst<'a>, text: &mut String) -> Result<()> {
        let model = self.model;
        let ty = model.types.of(value.ty);
        if let Some(bits) = model.constants.int(value.id) {
            *text += &scalar_initializer(self.num(ty)?, bits);
            return Ok(());
        }
        match (value.op, &model.types[ty]) {
            (Op::Undef | Op::ConstantNull, _) => *text += &self.zero_initializer(ty)?,
            (Op::Constant | Op::ConstantSampler, _) => *text += &self.value(value.id)?,
            (Op::ConstantComposite | Op::SpecConstantComposite, kind)
                if model.types.count(ty) == Some(value.args.len() as u64) =>
            {
                let (open, close) = match kind {
                    Type::Array(..) => ("{{".into(), "}}"),
                    Type::Struct { .. } => ("{".into(), "}"),
                    _ => (format!("({})(", self.num(ty)?), ")"),
                };
                *text += &open;
                for (index, &part) in value.args.iter().enumerate() {
                    if index > 0 {
                        *text += if index % 16 == 0 { ",\n  " } else { ", " };
                    }
                    self.initializer(self.def(part)?, text)?;
                }
                *text += close;
                self.check_size(text.len())?;
            }
            (_, &Type::Pointer(class, _)) => {
                let space = self.space(self.spaces.resolve(class, MEMORY))?;
                let address = format!("({space} void*){}", self.address_initializer(value)?);
                let stand_in = (space == "constant").then(|| self.relocation(&address)).flatten();
                *text += &stand_in.unwrap_or_else(|| format!("{{{address}}}"));
            }
            _ if self.target.plain_constants && self.constant_address(value.id).is_some() => {
                return Err(self.refuse("the device cannot start an integer with an address"));
            }
            _ => *text += &format!("({}){}", self.num(ty)?, self.address_initializer(value)?),
        }
        Ok(())
    }

    fn address_initializer(&mut self, value: Inst<'_>) -> Result<String> {
        let operation = value.operation();
        if let (Op::ConvertUToPtr, Some(address)) =
            (operation.op, self.model.constants.int(operation.arg(0)))
        {
            return Ok(self.size_type().literal(address).text);
        }
        let found = self.constant_address(value.id);
        let found = found.and_then(|(id, offset)| Some((self.code.def(id)?, offset)));
        let is_fixed = |variable: Inst<'_>| {
            self.home(variable) == Home::Program && self.symbols.built_in(variable.id).is_none()
        };
        let Some((variable, offset)) = found.filter(|&(variable, _)| is_fixed(variable)) else {
            let reason =
                format!("its initializer has an {}, which is no constant in C", operation.name());
            return Err(self.refuse(reason));
        };
        let space = self.space(self.contents(variable)?.0)?;
        Ok(format!("(({space} uchar*){} + {offset})", self.variable_address(variable)?))
    }
}

/// `as_float` is no constant expression, so infinities and NaNs are written another way here.
fn scalar_initializer(num: Num, bits: u64) -> String {
    let (is_finite, fraction_bits, suffix) = match (num.float, num.bits) {
        (true, 32) => (f32::from_bits(bits as u32).is_finite(), 23, "f"),
        (true, 64) => (f64::from_bits(bits).is_finite(), 52, ""),
        _ => (true, 0, ""),
    };
    if is_finite {
        return num.literal(bits).text;
    }
    let sign = if bits >> (num.bits - 1) == 1 { "-" } else { "" };
    let quiet = 1 << (fraction_bits - 1);
    match (bits & quiet != 0, bits & (quiet - 1)) {
        (false, 0) => format!("{sign}__builtin_inf{suffix}()"),
        (true, payload) => format!("{sign}__builtin_nan{suffix}(\"{payload:#x}\")"),
        (false, payload) => format!("{sign}__builtin_nans{suffix}(\"{payload:#x}\")"),
    }
}

//! Operands as C expressions.

use spirv::Op;

use super::number::{Num, Val};
use super::writer::Writer;
use crate::Result;
use crate::model::{Ty, Type};
use crate::read::{Id, Inst};

/// `v7` for `%7`. Most operands come through here, and `format!` takes several times as long.
pub(super) fn name(id: Id) -> String {
    let (mut digits, mut start, mut rest) = ([0; 10], 10, id);
    while rest != 0 {
        start -= 1;
        (digits[start], rest) = (b'0' + (rest % 10) as u8, rest / 10);
    }
    let mut name = String::with_capacity(24);
    name.push('v');
    digits[start..].iter().for_each(|&digit| name.push(char::from(digit & 0x7f)));
    name
}

impl Writer<'_> {
    /// The value `id`, as a short expression without side effects.
    pub fn value(&mut self, id: Id) -> Result<String> {
        use Op::*;
        let def = self.def(id)?;
        let ty = || self.model.types.of(def.ty);
        match def.op {
            Undef | ConstantNull => self.zero(ty()),
            Variable => self.variable_address(def),
            ConstantSampler => Ok(self.size_type().literal(id.into()).text),
            FunctionParameter
                if matches!(self.model.types[ty()], Type::Image(_) | Type::Sampler) =>
            {
                Ok(self.size_type().literal(id.into()).text)
            }
            Load if self.symbols.built_in(def.arg(0)).is_some() => self.built_in(def.arg(0)),
            FConvert if self.is_put_off(def) => Err(self.refuse("the device lacks cl_khr_fp64")),
            op if op.is_constant() => self.constant(def),
            _ if self.frame.loop_results.kept.contains(&id) => Ok(format!("k{id}[zero]")),
            _ => Ok(self.local(id)),
        }
    }

    /// Whether `inst` widens to a `double` that the device lacks. That is no fault if the result
    /// only goes to `printf`.
    pub fn is_put_off(&self, inst: Inst<'_>) -> bool {
        let types = &self.model.types;
        types[types.of(inst.ty)] == Type::Float(64) && !self.target.has("cl_khr_fp64")
    }

    fn constant(&mut self, def: Inst<'_>) -> Result<String> {
        let ty = self.model.types.of(def.ty);
        if let Some(bits) = self.model.constants.int(def.id) {
            return Ok(self.num(ty)?.literal(bits).text);
        }
        if matches!(def.op, Op::Constant | Op::SpecConstant) {
            let part = |index| u64::from(def.arg(index)) | u64::from(def.arg(index + 1)) << 32;
            let num = self.any_num(ty)?;
            return Ok(num.wide(format!("(ulong2)({}ul, {}ul)", part(0), part(2))));
        }
        self.frame.constants.insert(def.at);
        Ok(format!("v{}", def.id))
    }

    pub fn zero(&mut self, ty: Ty) -> Result<String> {
        Ok(match self.model.types[ty] {
            Type::Pointer(class, _) if self.spaces.is_open(class) => "0".into(),
            Type::Pointer(class, to) => format!("(({})0)", self.pointer_type(class, to)?),
            Type::Array(..) | Type::Struct { .. } => format!("(({}){{}})", self.member_type(ty)?),
            Type::Int(65..) => "((ulong2)(0))".into(),
            _ => self.num(ty)?.literal(0).text,
        })
    }

    /// A scalar or a vector, which may be wider than 64 bits. A pointer gives its address.
    pub fn any_number(&mut self, id: Id) -> Result<Val> {
        let (ty, text) = (self.type_of(id), self.value(id)?);
        Ok(match self.model.types[ty] {
            // The compiler would fold this to 0, which is not every driver's null.
            Type::Pointer(..) if self.def(id)?.op == Op::ConstantNull => {
                let (pointer, name) = (self.value_type(id, ty)?, self.temporary());
                self.line(format_args!("{pointer} {name} = {text};"));
                self.size_type().of(format!("({}){name}", self.size_type()))
            }
            Type::Pointer(..) => self.size_type().of(format!("({}){text}", self.size_type())),
            _ => self.any_num(ty)?.of(text),
        })
    }

    /// A scalar or a vector that C can compute with. A pointer gives its address.
    pub fn number(&mut self, id: Id) -> Result<Val> {
        let value = self.any_number(id)?;
        if value.num.is_wide() {
            self.num(self.type_of(id))?;
        }
        Ok(value)
    }

    /// The current instruction's operand at `index`, as a number.
    pub fn operand(&mut self, index: usize) -> Result<Val> {
        self.number(self.inst.arg(index))
    }

    /// A scalar integer, read with a sign.
    pub fn index(&mut self, id: Id) -> Result<String> {
        match self.model.constants.signed(id) {
            Some(index) if index != i64::MIN => Ok(index.to_string()),
            _ => Ok(self.number(id)?.signed()),
        }
    }

    /// Gives `expression` a name, so that it can be used more than once.
    pub fn keep(&mut self, num: Num, expression: impl std::fmt::Display) -> Val {
        let name = self.temporary();
        self.line(format_args!("{num} {name} = {expression};"));
        num.of(name)
    }
}

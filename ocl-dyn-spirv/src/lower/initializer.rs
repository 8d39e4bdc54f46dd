//! The constant expressions that variables outside functions start with.

use spirv::Op;

use super::number::Num;
use super::variable::Home;
use super::writer::Writer;
use crate::Result;
use crate::analysis::spaces::MEMORY;
use crate::model::{Ty, Type};
use crate::read::Inst;

impl<'a> Writer<'a> {
    /// What follows the `=` in the declaration of `variable`.
    pub fn start_value(&mut self, variable: Inst<'_>) -> Result<String> {
        let (ty, mut text) = (self.contents(variable)?.1, String::new());
        match self.code.def(variable.arg(1)) {
            Some(value) => self.initializer(value, &mut text)?,
            None => text = self.zero_initializer(ty)?,
        }
        Ok(if self.is_boxed(variable.id, ty) { format!("{{{text}}}") } else { text })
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
                    Type::Struct { .. } if self.target.cautious => ("{{}, ".into(), "}"),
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
                let address =
                    format!("({space} void*){}", self.address_initializer(value, Some(space))?);
                let stand_in = (space == "constant").then(|| self.relocation(&address)).flatten();
                *text += &stand_in.unwrap_or_else(|| format!("{{{address}}}"));
            }
            _ if self.target.cautious && self.constant_address(value.id).is_some() => {
                return Err(self.refuse("the device cannot start an integer with an address"));
            }
            _ => *text += &format!("({}){}", self.num(ty)?, self.address_initializer(value, None)?),
        }
        Ok(())
    }

    /// `held_in` is the space of the pointer that starts with this address.
    fn address_initializer(&mut self, value: Inst<'_>, held_in: Option<&str>) -> Result<String> {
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
        let (address, space) = self.named_address(variable)?;
        if held_in.is_some_and(|held_in| held_in != space && held_in != "__generic") {
            return Err(self.refuse(format!("a generic pointer cannot start in {space} memory")));
        }
        Ok(format!("(({space} uchar*){address} + {offset})"))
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

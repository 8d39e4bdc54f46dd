//! What a module offers: its kernels, specialization constants and symbols.

mod parameter;
mod signature;
mod value_type;

use std::collections::HashSet;
use std::fmt;

use spirv::{Capability, Decoration, ExecutionMode, LinkageType, Op};

pub use parameter::{Access, AddressSpace, Parameter, ParameterKind};
pub(crate) use signature::forwarded_to;
pub use value_type::{Scalar, ValueType};

use crate::Result;
use crate::model::{ExecutionModes, Model};
use crate::read::{Code, Inst, string};

/// A kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The name that the kernel is created by.
    pub name: String,
    /// The parameters, in order.
    pub parameters: Vec<Parameter>,
    /// The work-group size that launches must use, with specialization constants at their defaults.
    pub required_work_group_size: Option<[u32; 3]>,
}

impl fmt::Display for EntryPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters: Vec<_> = self.parameters.iter().map(Parameter::to_string).collect();
        write!(f, "kernel {}({})", self.name.escape_debug(), parameters.join(", "))?;
        match self.required_work_group_size {
            Some([x, y, z]) => write!(f, ", work-group size {x} x {y} x {z}"),
            None => Ok(()),
        }
    }
}

/// A constant whose value can be set when the program is built.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpecConstant {
    /// The `SpecId` that it is set by.
    pub id: u32,
    /// Its debug name.
    pub name: Option<String>,
    /// Its type.
    pub scalar: Scalar,
    /// The bits of the value that it has unless set.
    pub default_bits: u64,
}

impl fmt::Display for SpecConstant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "specialization constant {}: {}", self.id, self.scalar)?;
        if let Some(name) = &self.name {
            write!(f, " {}", name.escape_debug())?;
        }
        match (self.scalar, self.default_bits) {
            (Scalar::Bool, bits) => write!(f, " = {}", bits != 0),
            (Scalar::Int(_), bits) => write!(f, " = {bits}"),
            (Scalar::Float(32), bits) => write!(f, " = {:?}", f32::from_bits(bits as u32)),
            (Scalar::Float(64), bits) => write!(f, " = {:?}", f64::from_bits(bits)),
            (Scalar::Float(_), bits) => write!(f, " = {bits:#06x}"),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Summary {
    pub address_bits: u32,
    pub capabilities: Vec<String>,
    pub extensions: Vec<String>,
    pub entry_points: Vec<EntryPoint>,
    pub spec_constants: Vec<SpecConstant>,
    pub imports: Vec<String>,
    pub exports: Vec<String>,
}

impl Summary {
    pub fn new(code: &Code, model: &Model) -> Result<Self> {
        let mut summary = Self { address_bits: model.address_bits, ..Self::default() };
        let modes = ExecutionModes::new(code, model);
        let mut names = HashSet::new();
        // Many entry points may name one long function, so the work is capped.
        let mut words_left = 16 * code.words().len();
        for inst in code.instructions() {
            match inst.op {
                Op::Capability => summary
                    .capabilities
                    .extend(Capability::from_u32(inst.arg(0)).map(|known| format!("{known:?}"))),
                Op::Extension => summary.extensions.push(string(inst.args)),
                Op::EntryPoint => {
                    let name = string(inst.args_from(2));
                    inst.ensure(names.insert(name.clone()), "repeats a kernel's name")?;
                    let parameters = signature::parameters(code, model, inst, &mut words_left)?;
                    let required_work_group_size = modes.get(inst.arg(1), ExecutionMode::LocalSize);
                    summary.entry_points.push(EntryPoint {
                        name,
                        parameters,
                        required_work_group_size,
                    });
                }
                Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => {
                    summary.spec_constants.extend(spec_constant(code, model, inst));
                }
                Op::Function | Op::Variable => summary.add_symbol(code, model, inst)?,
                _ => {}
            }
        }
        if summary.entry_points.is_empty() && summary.exports.is_empty() {
            return Err(code.invalid_end("the module has no kernel and exports nothing"));
        }
        Ok(summary)
    }

    fn add_symbol(&mut self, code: &Code, model: &Model, inst: Inst<'_>) -> Result<()> {
        let linkage = model.decorations.linkage(code, inst.id);
        if inst.op == Op::Function && !matches!(linkage, Some((_, LinkageType::Import))) {
            let has_body = code.body(inst).any(|inst| inst.op == Op::Label);
            inst.ensure(has_body, "has no body and is not imported")?;
        }
        match linkage {
            _ if model.decorations.has(inst.id, Decoration::BuiltIn) => {}
            Some((name, LinkageType::Import)) => self.imports.push(name),
            Some((name, _)) => self.exports.push(name),
            None => {}
        }
        Ok(())
    }
}

fn spec_constant(code: &Code, model: &Model, inst: Inst<'_>) -> Option<SpecConstant> {
    Some(SpecConstant {
        id: model.decorations.literal(inst.id, Decoration::SpecId)?,
        name: model.decorations.name(code, inst.id),
        scalar: ValueType::new(&model.types, model.types.of(inst.ty))?.scalar,
        default_bits: model.constants.int(inst.id)?,
    })
}

//! What a module's declarations mean: its types, constants and decorations.

mod constants;
mod declare;
mod decorations;
mod layout;
mod modes;

use std::collections::HashMap;

use spirv::{AddressingModel, Op, Scope};

pub(crate) use constants::Constants;
#[cfg(feature = "lowering")]
pub(crate) use constants::mask;
pub(crate) use decorations::Decorations;
#[cfg(feature = "lowering")]
pub(crate) use layout::{Image, Layout};
pub(crate) use layout::{Ty, Type, Types};
pub(crate) use modes::ExecutionModes;

use crate::Result;
use crate::read::{Code, Id, IdMap, Inst};

pub(crate) struct Model {
    pub address_bits: u32,
    /// Whether the module says that it was compiled from OpenCL C 1.x.
    #[cfg(feature = "lowering")]
    pub is_from_opencl_1: bool,
    pub types: Types,
    pub constants: Constants,
    pub decorations: Decorations,
}

impl Model {
    /// Evaluates the declarations, with `specialized` giving the bits of some `SpecId`s.
    pub fn new(code: &Code, specialized: &HashMap<u32, u64>) -> Result<Self> {
        let is_narrow = code.globals().any(|inst| {
            inst.op == Op::MemoryModel && inst.arg(0) == AddressingModel::Physical32 as u32
        });
        let address_bits = if is_narrow { 32 } else { 64 };
        let decorations = Decorations::new(code)?;
        let mut types = Types::new(address_bits, code.words().len());
        let mut constants = Constants(IdMap::new(code.words().len()));
        for inst in code.globals() {
            if inst.op.is_type() {
                types.declare(code, inst, &constants, &decorations)?;
            } else {
                let spec_id = decorations.literal(inst.id, spirv::Decoration::SpecId);
                let value = spec_id.and_then(|id| specialized.get(&id).copied());
                constants.declare(code, inst, &types, value);
            }
        }
        Ok(Self {
            address_bits,
            #[cfg(feature = "lowering")]
            is_from_opencl_1: code.globals().any(|inst| {
                let is_opencl = inst.arg(0) == spirv::SourceLanguage::OpenCL_C as u32;
                inst.op == Op::Source && is_opencl && (100_000..200_000).contains(&inst.arg(1))
            }),
            types,
            constants,
            decorations,
        })
    }

    /// Whether `inst` is a barrier or an operation of the whole work-group.
    pub fn waits_for_group(&self, inst: Inst<'_>) -> bool {
        let is_collective = (Op::GroupWaitEvents..=Op::GroupSMax).contains(&inst.op)
            || (Op::GroupIMulKHR..=Op::GroupLogicalXorKHR).contains(&inst.op);
        (is_collective || inst.op == Op::ControlBarrier)
            && self.constants.int(inst.arg(0)) == Some(Scope::Workgroup as u64)
    }

    /// The type of the value `id`.
    pub fn type_of(&self, code: &Code, id: Id) -> Ty {
        code.def(id).map_or(Ty::VOID, |inst| self.types.of(inst.ty))
    }
}

//! The execution modes of kernels.

use std::collections::HashMap;

use spirv::{ExecutionMode, Op};

use super::Model;
use crate::read::{Code, Id};

/// The first three operands of each kernel's execution modes. A mode given by ids is listed as
/// its literal form.
pub(crate) struct ExecutionModes(HashMap<(Id, ExecutionMode), [u32; 3]>);

impl ExecutionModes {
    pub fn new(code: &Code, model: &Model) -> Self {
        let modes = code.globals().filter_map(|inst| {
            if !matches!(inst.op, Op::ExecutionMode | Op::ExecutionModeId) {
                return None;
            }
            let literals = [2, 3, 4].map(|index| inst.arg(index));
            let values = literals.map(|id| model.constants.int(id).unwrap_or(0) as u32);
            let (mode, operands) = match ExecutionMode::from_u32(inst.arg(1))? {
                ExecutionMode::LocalSizeId => (ExecutionMode::LocalSize, values),
                ExecutionMode::LocalSizeHintId => (ExecutionMode::LocalSizeHint, values),
                mode => (mode, literals),
            };
            Some(((inst.arg(0), mode), operands))
        });
        Self(modes.collect())
    }

    pub fn get(&self, function: Id, mode: ExecutionMode) -> Option<[u32; 3]> {
        self.0.get(&(function, mode)).copied()
    }
}

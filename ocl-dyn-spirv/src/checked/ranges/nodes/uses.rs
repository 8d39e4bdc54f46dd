//! The values that an integer can have where it is used.
//!
//! A value never changes after it is computed, and neither do the values that it is made from. So at a
//! use, it is worked out again with what the branches in between have said of those.

use ocl_dyn_checks::Operation;
use spirv::{Decoration, Op, OpenclStd100Op as Std};

use super::{Known, Nodes};
use crate::analysis::Program;
use crate::read::{Id, Inst};

/// How many instructions back a value is worked out again at a use.
pub(super) const DEPTH: usize = 12;
/// How deep that goes in all, through the conditions of selects and branches.
const MOST_NESTING: usize = 48;

impl Nodes<'_> {
    /// The values that the integer `id` can have where `known` holds.
    pub fn at(&mut self, id: Id, known: Known) -> u32 {
        self.used(id, known, DEPTH)
    }

    /// What `work` gives, unless the stack is deep already.
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.nesting += 1;
        let result = (self.nesting <= MOST_NESTING).then(|| work(self));
        self.nesting -= 1;
        result
    }

    fn used(&mut self, id: Id, known: Known, depth: usize) -> u32 {
        let id = self.aliases.get(&id).copied().unwrap_or(id);
        let value = self.value(id);
        if self.list[value.node as usize].operation == Operation::Constant {
            return value.node;
        }
        if let Some(&node) = self.uses.get(&(id, known)) {
            return node;
        }
        self.budget = self.budget.saturating_sub(1);
        let inst = self.source(id).filter(|_| value.known != known && depth > 0 && self.budget > 0);
        let node = inst
            .and_then(|inst| self.nested(|this| this.computed(inst, known, depth - 1))?)
            .unwrap_or(value.node);
        let node = self.narrowed(node, value.number, known);
        *self.uses.entry((id, known)).or_insert(node)
    }

    /// The result of `inst` from its operands, if that is integer arithmetic.
    pub(super) fn computed(&mut self, inst: Inst<'_>, known: Known, depth: usize) -> Option<u32> {
        use {Op::*, Operation as It};
        let Program { code, model, .. } = self.program;
        let bits = self.bits(inst.id)?;
        let operands = match inst.op {
            ExtInst if code.is_from_set(inst, "OpenCL.std\0") => inst.args_from(2),
            Select => inst.args_from(1),
            _ => inst.args,
        };
        let (operation, signed) = match (inst.op, Std::from_u32(inst.arg(1))) {
            _ if model.decorations.has(inst.id, Decoration::SaturatedConversion) => return None,
            (UConvert | SConvert, _) => (It::Resize, inst.op == SConvert),
            (IAdd, _) => (It::Add, false),
            (ISub | SNegate | Not, _) => (It::Subtract, false),
            (IMul, _)
            | (ExtInst, Some(Std::s_mul24 | Std::u_mul24 | Std::s_mad24 | Std::u_mad24)) => {
                (It::Multiply, false)
            }
            (UDiv | SDiv, _) => (It::Divide, inst.op == SDiv),
            (UMod | SRem, _) => (It::Remainder, inst.op == SRem),
            (ShiftLeftLogical, _) => (It::ShiftLeft, false),
            (ShiftRightLogical | ShiftRightArithmetic, _) => {
                (It::ShiftRight, inst.op == ShiftRightArithmetic)
            }
            (BitwiseAnd, _) => (It::And, false),
            (BitwiseOr | BitwiseXor, _) => (It::Mix, false),
            (Select, _) => (It::Join, false),
            (ExtInst, Some(op @ (Std::s_min | Std::u_min))) => (It::Least, op == Std::s_min),
            (ExtInst, Some(Std::s_max | Std::s_clamp)) => (It::Most, true),
            (ExtInst, Some(Std::u_max | Std::u_clamp)) => (It::Most, false),
            _ => return None,
        };
        let takes_any_width = matches!(operation, It::Resize | It::ShiftLeft | It::ShiftRight);
        let fits = |&id: &Id| self.bits(id).is_some_and(|own| own == bits || takes_any_width);
        if !operands.iter().all(fits) || !(1..=3).contains(&operands.len()) {
            return None;
        }
        let mut inputs = Vec::new();
        for (at, &id) in operands.iter().enumerate() {
            let known =
                if inst.op == Select { self.assume(known, inst.arg(0), at == 0) } else { known };
            let node = self.used(id, known, depth);
            inputs.push(self.resized(node, bits, signed && operation == It::Resize));
        }
        Some(match (inst.op, &inputs[..]) {
            (SNegate | Not, &[a]) => {
                let from = self.constant(if inst.op == Not { u64::MAX } else { 0 }, bits);
                self.pair(operation, false, from, a)
            }
            (ISub, &[a, b]) => match self.order(operands[0], operands[1], known) {
                Some((signed, gap)) => self.node(It::Excess, bits, signed, [a, b, gap]),
                None => self.pair(operation, false, a, b),
            },
            (_, &[a, b]) => self.pair(operation, signed, a, b),
            (_, &[a, b, c]) => {
                let first = self.pair(operation, signed, a, b);
                self.pair(if operation == It::Most { It::Least } else { It::Add }, signed, first, c)
            }
            _ => inputs[0],
        })
    }
}

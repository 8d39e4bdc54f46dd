//! The values of scalar constants, after specialization.

use spirv::Op;

use super::{Type, Types};
use crate::read::{Code, Id, IdMap, Inst};

/// The lowest `bits` bits, for 1 to 64.
pub(crate) fn mask(bits: u32) -> u64 {
    u64::MAX >> (64 - bits)
}

fn sign_extend(value: u64, bits: u32) -> i64 {
    (value << (64 - bits)) as i64 >> (64 - bits)
}

/// The bits of each scalar constant, zero-extended, and the width of its type.
pub(crate) struct Constants(pub(super) IdMap<(u64, u32)>);

impl Constants {
    pub fn int(&self, id: Id) -> Option<u64> {
        self.0.get(id).map(|&(value, _)| value)
    }

    pub fn signed(&self, id: Id) -> Option<i64> {
        self.0.get(id).map(|&(value, bits)| sign_extend(value, bits))
    }

    /// Records `inst` if it is a scalar constant that can be evaluated.
    pub(super) fn declare(&mut self, code: &Code, inst: Inst<'_>, types: &Types, set: Option<u64>) {
        let bits = match types[types.of(inst.ty)] {
            Type::Bool => 1,
            Type::Int(bits @ ..=64) | Type::Float(bits) => bits,
            _ => return,
        };
        let literal = u64::from(inst.arg(0)) | u64::from(inst.arg(1)) << 32;
        let value = match inst.op {
            Op::ConstantTrue => Some(1),
            Op::ConstantFalse | Op::ConstantNull | Op::Undef => Some(0),
            Op::Constant => Some(literal),
            Op::SpecConstantTrue => Some(set.map_or(1, |value| u64::from(value != 0))),
            Op::SpecConstantFalse => Some(set.map_or(0, |value| u64::from(value != 0))),
            Op::SpecConstant => Some(set.unwrap_or(literal)),
            Op::SpecConstantOp => self.fold(code, inst),
            _ => None,
        };
        if let Some(value) = value {
            self.0.or_insert(inst.id, (value & mask(bits), bits));
        }
    }

    /// Integer operations, which array lengths may depend on. The lowering writes out the others.
    fn fold(&self, code: &Code, inst: Inst<'_>) -> Option<u64> {
        use Op::*;
        let op = Op::from_u32(inst.arg(0))?;
        if op == CompositeExtract {
            let part = inst.args_from(2).iter().try_fold(inst.arg(1), |id, &index| {
                let whole = code.def(id)?;
                let is_listed = matches!(whole.op, ConstantComposite | SpecConstantComposite);
                whole.args.get(index as usize).copied().filter(|_| is_listed)
            });
            return self.int(part?);
        }
        let (a, sa) = (self.int(inst.arg(1))?, self.signed(inst.arg(1))?);
        match op {
            UConvert | Bitcast => return Some(a),
            SConvert => return Some(sa as u64),
            SNegate => return Some(a.wrapping_neg()),
            Not | LogicalNot => return Some(!a),
            Select => return self.int(inst.arg(if a != 0 { 2 } else { 3 })),
            _ => {}
        }
        let (b, sb) = (self.int(inst.arg(2))?, self.signed(inst.arg(2))?);
        Some(match op {
            IAdd => a.wrapping_add(b),
            ISub => a.wrapping_sub(b),
            IMul => a.wrapping_mul(b),
            UDiv => a.checked_div(b)?,
            UMod => a.checked_rem(b)?,
            SDiv => sa.checked_div(sb)? as u64,
            SRem => sa.checked_rem(sb)? as u64,
            SMod => match sa.checked_rem(sb)? {
                rest if rest != 0 && (rest < 0) != (sb < 0) => (rest + sb) as u64,
                rest => rest as u64,
            },
            ShiftLeftLogical => a.wrapping_shl(b as u32),
            ShiftRightLogical => a.wrapping_shr(b as u32),
            ShiftRightArithmetic => sa.wrapping_shr(b as u32) as u64,
            BitwiseOr | LogicalOr => a | b,
            BitwiseAnd | LogicalAnd => a & b,
            BitwiseXor => a ^ b,
            IEqual | LogicalEqual => u64::from(a == b),
            INotEqual | LogicalNotEqual => u64::from(a != b),
            ULessThan => u64::from(a < b),
            SLessThan => u64::from(sa < sb),
            UGreaterThan => u64::from(a > b),
            SGreaterThan => u64::from(sa > sb),
            ULessThanEqual => u64::from(a <= b),
            SLessThanEqual => u64::from(sa <= sb),
            UGreaterThanEqual => u64::from(a >= b),
            SGreaterThanEqual => u64::from(sa >= sb),
            _ => return None,
        })
    }
}

//! Comparisons, and choosing by their results.

use std::fmt::Display;

use spirv::Op;

use crate::Result;
use crate::lower::number::{Num, Val};
use crate::lower::writer::Writer;
use crate::read::Inst;

/// A comparison in C, with `A` and `B` for its operands, and whether it reads them with a sign.
fn pattern(op: Op) -> Option<(&'static str, bool)> {
    use Op::*;
    let text = match op {
        IEqual | LogicalEqual | FOrdEqual => "A == B",
        INotEqual | LogicalNotEqual | FUnordNotEqual => "A != B",
        ULessThan | SLessThan | FOrdLessThan => "A < B",
        UGreaterThan | SGreaterThan | FOrdGreaterThan => "A > B",
        ULessThanEqual | SLessThanEqual | FOrdLessThanEqual => "A <= B",
        UGreaterThanEqual | SGreaterThanEqual | FOrdGreaterThanEqual => "A >= B",
        FOrdNotEqual | LessOrGreater => "(A < B) | (A > B)",
        FUnordEqual => "!((A < B) | (A > B))",
        FUnordLessThan => "!(A >= B)",
        FUnordGreaterThan => "!(A <= B)",
        FUnordLessThanEqual => "!(A > B)",
        FUnordGreaterThanEqual => "!(A < B)",
        Ordered => "(A == A) & (B == B)",
        Unordered => "(A != A) | (B != B)",
        IsNan => "A != A",
        IsInf => "isinf(A) != 0",
        IsFinite => "isfinite(A) != 0",
        IsNormal => "isnormal(A) != 0",
        SignBitSet => "A < B",
        _ => return None,
    };
    let signed = [SLessThan, SGreaterThan, SLessThanEqual, SGreaterThanEqual, SignBitSet];
    Some((text, signed.contains(&op)))
}

pub(super) fn is_comparison(op: Op) -> bool {
    pattern(op).is_some()
}

impl Num {
    /// The boolean that a C comparison of two values of this type gives.
    pub(super) fn truth(self, comparison: impl Display) -> Val {
        let boolean = Num::int(1).with_lanes(self.lanes);
        match self.lanes {
            1 => boolean.of(format!("(uchar)({comparison})")),
            _ => boolean.wrap(format_args!("convert_{boolean}({comparison})")),
        }
    }
}

impl Writer<'_> {
    pub(super) fn compare(&mut self, inst: Inst<'_>) -> Result<Val> {
        let (num, comparison) = self.comparison(inst)?;
        Ok(num.truth(comparison))
    }

    /// `inst` as C has it, and the type that it compares.
    fn comparison(&mut self, inst: Inst<'_>) -> Result<(Num, String)> {
        let (mut pattern, signed) = pattern(inst.op).unwrap_or_default();
        let a = self.number(inst.arg(0))?;
        let (a, b) = match inst.op {
            Op::SignBitSet => (a.reinterpret(a.num.as_int()), a.num.as_int().literal(0)),
            Op::IsNormal if a.num.is_half() => {
                pattern = "isfinite(A) & (fabs(A) >= B)";
                (self.widen(a), Num::float(32).literal(0x3880_0000))
            }
            _ => {
                let b = inst.args.get(1).map_or(Ok(a.clone()), |&id| self.number(id))?;
                (self.widen(a), self.widen(b))
            }
        };
        let mut text = String::with_capacity(64);
        for letter in pattern.chars() {
            match letter {
                'A' => text += &a.with_sign(signed),
                'B' => text += &b.with_sign(signed),
                _ => text.push(letter),
            }
        }
        Ok((a.num, text))
    }

    pub(super) fn select(&mut self, inst: Inst<'_>) -> Result<String> {
        let (yes, no) = (self.value(inst.arg(1))?, self.value(inst.arg(2))?);
        let condition = self.operand(0)?;
        if condition.num.lanes == 1 {
            return Ok(format!("{condition} ? {yes} : {no}"));
        }
        // A vector is chosen by the top bits of lanes as wide as its own. A comparison gives those.
        let lanes = self.result_num()?.as_int();
        let source = self.def(inst.arg(0))?;
        if is_comparison(source.op) && !self.frame.loop_results.kept.contains(&source.id) {
            let (num, comparison) = self.comparison(source)?;
            if num.width() == lanes.width() {
                return Ok(format!("({comparison}) ? {yes} : {no}"));
            }
        }
        let condition = condition.resize(lanes.width(), false);
        Ok(format!("({condition} != {}) ? {yes} : {no}", condition.num.literal(0)))
    }
}

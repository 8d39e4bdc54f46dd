//! Integers of 65 to 128 bits, which optimisers make to avoid overflow and to compare vectors.

use std::fmt::Display;

use spirv::Op;

use crate::Result;
use crate::lower::number::{Num, Val};
use crate::lower::writer::Writer;
use crate::model::mask;
use crate::read::Inst;

impl Num {
    /// A `ulong2` expression with the low half first, cut back to this type's bits.
    pub fn wide(self, expression: impl Display) -> String {
        format!("(({expression}) & (ulong2)(~0ul, {}ul))", mask(self.bits - 64))
    }

    pub(super) fn join(self, low: impl Display, high: impl Display) -> Val {
        self.of(self.wide(format_args!("(ulong2)((ulong)({low}), (ulong)({high}))")))
    }
}

impl Val {
    pub(super) fn halves(&self) -> [Val; 2] {
        let high = Num::int(self.num.bits - 64);
        [Num::int(64).of(format!("{self}.x")), high.of(format!("({high}){self}.y"))]
    }

    /// The low and the high 64 bits of an integer of any width, extended to 128 bits.
    fn extended(&self, signed: bool) -> [Val; 2] {
        if self.num.is_wide() {
            return self.halves().map(|half| half.resize(64, signed));
        }
        let low = self.resize(64, signed);
        let sign = || low.num.cast(format_args!("{} >> 63", low.signed()));
        let high = if signed { sign() } else { low.num.literal(0) };
        [low, high]
    }
}

impl Writer<'_> {
    pub(super) fn wide(&mut self, inst: Inst<'_>) -> Result<Val> {
        use Op::*;
        let num = self.any_num(self.type_of(inst.id))?;
        let unsupported = "it is not supported for integers of over 64 bits";
        let order = match inst.op {
            ULessThan | SLessThan => Some(("<", "<")),
            ULessThanEqual | SLessThanEqual => Some(("<", "<=")),
            UGreaterThan | SGreaterThan => Some((">", ">")),
            UGreaterThanEqual | SGreaterThanEqual => Some((">", ">=")),
            _ => None,
        };
        let signed = matches!(
            inst.op,
            SConvert
                | ShiftRightArithmetic
                | SLessThan
                | SLessThanEqual
                | SGreaterThan
                | SGreaterThanEqual
        );
        let [a, high_a] = self.any_number(inst.arg(0))?.extended(signed);
        let [b, high_b] = self.any_number(inst.arg(inst.args.len().min(2) / 2))?.extended(signed);
        if let Some((strict, sign)) = order {
            let (x, y) = (high_a.with_sign(signed), high_b.with_sign(signed));
            return Ok(num.truth(format_args!("{x} == {y} ? {a} {sign} {b} : {x} {strict} {y}")));
        }
        let both = |sign| (format!("{a} {sign} {b}"), format!("{high_a} {sign} {high_b}"));
        // OpenCL C takes a shift count modulo 64, and two steps allow a count of 0.
        let (low, high) = match inst.op {
            IEqual => return Ok(num.truth(format_args!("{a} == {b} && {high_a} == {high_b}"))),
            INotEqual => return Ok(num.truth(format_args!("{a} != {b} || {high_a} != {high_b}"))),
            UConvert | SConvert if !num.is_wide() => return Ok(a.resize(num.bits, false)),
            _ if !num.is_wide() => return Err(self.refuse(unsupported)),
            UConvert | SConvert => (a.text, high_a.text),
            Not => (format!("~{a}"), format!("~{high_a}")),
            SNegate => (format!("-{a}"), format!("~{high_a} + ({a} == 0)")),
            BitwiseAnd => both('&'),
            BitwiseOr => both('|'),
            BitwiseXor => both('^'),
            IAdd => (format!("{a} + {b}"), format!("{high_a} + {high_b} + ({a} + {b} < {a})")),
            ISub => (format!("{a} - {b}"), format!("{high_a} - {high_b} - ({a} < {b})")),
            IMul => (
                format!("{a} * {b}"),
                format!("mul_hi({a}, {b}) + {a} * {high_b} + {high_a} * {b}"),
            ),
            ShiftLeftLogical => (
                format!("{b} < 64 ? {a} << {b} : 0"),
                format!("{b} < 64 ? {high_a} << {b} | {a} >> 1 >> ~{b} : {a} << {b}"),
            ),
            ShiftRightLogical | ShiftRightArithmetic => {
                let top = high_a.with_sign(signed);
                (
                    format!(
                        "{b} < 64 ? {a} >> {b} | {high_a} << 1 << ~{b} : (ulong)({top} >> {b})"
                    ),
                    format!("{b} < 64 ? {top} >> {b} : {top} >> 63 >> 1"),
                )
            }
            _ => return Err(self.refuse(unsupported)),
        };
        Ok(num.join(low, high))
    }
}

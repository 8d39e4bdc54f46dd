//! Floating-point arithmetic.
//!
//! Halves are computed as floats. A float has over twice their precision, so rounding a sum, a
//! product, a quotient or a root twice gives the same as rounding it once.

use spirv::Op;

use crate::Result;
use crate::lower::number::{Num, Val};
use crate::lower::writer::Writer;
use crate::read::Inst;

impl Num {
    /// The type that C computes in.
    pub(super) fn widened(self) -> Self {
        if self.is_half() { self.with_bits(32) } else { self }
    }
}

impl Writer<'_> {
    /// A half as a float. Anything else stays as it is.
    pub(super) fn widen(&mut self, value: Val) -> Val {
        let (half, float) = (value.num, value.num.widened());
        if !half.is_half() {
            return value;
        }
        let (memory, n) = (self.alias(&half.to_string(), None), half.suffix());
        let rest = format!(
            "({half} bits) {{\n  {memory} h = bits;\n  return vload_half{n}(0, (private half*)&h);\n}}"
        );
        float.of(format!("{}({value})", self.helper(format!("spv_from_half{n}"), float, rest)))
    }

    /// A float or a double rounded to a half. `mode` is a suffix such as `_rtz`.
    pub(super) fn round_to_half(&mut self, value: &Val, mode: &str) -> Val {
        let (from, half) = (value.num, value.num.with_bits(16));
        let (memory, n) = (self.alias(&half.to_string(), None), half.suffix());
        let store = format!("vstore_half{n}{mode}(x, 0, (private half*)&h)");
        let rest = format!("({from} x) {{\n  {memory} h;\n  {store};\n  return h;\n}}");
        half.of(format!(
            "{}({value})",
            self.helper(format!("spv_{from}_to_half{mode}"), half, rest)
        ))
    }

    /// `expression`, which C computed in `num.widened()`, as a `num`.
    pub(super) fn narrow(&mut self, num: Num, expression: String) -> Val {
        let value = num.widened().of(expression);
        if num.is_half() { self.round_to_half(&value, "_rte") } else { value }
    }

    /// The current instruction's operand at `index`, in the type that C computes in.
    pub(super) fn widened_operand(&mut self, index: usize) -> Result<Val> {
        self.operand(index).map(|value| self.widen(value))
    }

    pub(super) fn float(&mut self, inst: Inst<'_>) -> Result<Val> {
        use Op::*;
        let num = self.result_num()?;
        if inst.op == FNegate {
            let a = self.operand(0)?;
            return Ok(match num.is_half() {
                true => num.wrap(format_args!("{a} ^ {}", num.literal(0x8000))),
                false => num.of(format!("(-{a})")),
            });
        }
        let (a, b) = (self.widened_operand(0)?, self.widened_operand(1)?);
        let expression = match inst.op {
            FAdd => format!("({a} + {b})"),
            FSub => format!("({a} - {b})"),
            FDiv => format!("({a} / {b})"),
            FRem => format!("fmod({a}, {b})"),
            FMod => {
                let rest = self.keep(a.num, format_args!("fmod({a}, {b})"));
                let signed = self.keep(a.num, format_args!("copysign({rest}, {b})"));
                format!("({rest} == {signed} ? {signed} : {rest} + {b})")
            }
            Dot if a.num.lanes <= 4 => format!("dot({a}, {b})"),
            Dot => {
                let products = self.keep(a.num, format_args!("{a} * {b}"));
                let lanes: Vec<_> = (0..a.num.lanes).map(|lane| products.lane(lane).text).collect();
                format!("({})", lanes.join(" + "))
            }
            _ => format!("({a} * {b})"),
        };
        Ok(self.narrow(num, expression))
    }
}

//! Integer and boolean arithmetic. Unsigned C types make it wrap.

use spirv::{Decoration, Op};

use crate::Result;
use crate::lower::number::{Num, Val};
use crate::lower::writer::Writer;
use crate::model::mask;
use crate::read::Inst;

impl Writer<'_> {
    pub(super) fn integer(&mut self, inst: Inst<'_>) -> Result<Val> {
        use Op::*;
        let (num, a) = (self.result_num()?, self.operand(0)?);
        // Only signed C arithmetic tells the compiler that an index does not overflow.
        let cannot_overflow =
            num.bits >= 32 && !num.is_odd() && self.is_decorated(Decoration::NoSignedWrap);
        let sign = match inst.op {
            SNegate => return Ok(num.wrap(format_args!("-{a}"))),
            Not | LogicalNot => {
                return Ok(num.wrap(format_args!("{a} ^ {}", num.literal(mask(num.bits)))));
            }
            Any | All => {
                let lanes: Vec<_> = (0..a.num.lanes).map(|lane| a.lane(lane).text).collect();
                let all = lanes.join(if inst.op == Any { " | " } else { " & " });
                // Clang 22 gives these the integers of `any` and `all`, which test the top bits.
                return Ok(num.wrap(match a.num.bits - 1 {
                    0 => all,
                    top => format!("({all}) >> {top}"),
                }));
            }
            IAdd => "+",
            ISub => "-",
            IMul => "*",
            UDiv | SDiv => "/",
            UMod | SRem | SMod => "%",
            BitwiseOr | LogicalOr => "|",
            BitwiseAnd | LogicalAnd => "&",
            BitwiseXor => "^",
            ShiftLeftLogical => "<<",
            _ => ">>",
        };
        let mut b = self.operand(1)?.resize(num.bits, false);
        if self.frame.is_checked && matches!(sign, "/" | "%") {
            b = self.divisor(&a, b, !matches!(inst.op, UDiv | UMod));
        }
        let signed = || format!("{} {sign} {}", a.signed(), b.signed());
        Ok(match inst.op {
            SDiv | SRem => num.cast(signed()),
            IAdd | ISub | IMul if cannot_overflow => num.cast(signed()),
            ShiftRightArithmetic => num.cast(format_args!("{} >> {b}", a.signed())),
            // C would promote the operands to `int`, which can overflow.
            IMul if num.lanes == 1 && num.width() == 16 => {
                num.wrap(format_args!("(uint){a} * {b}"))
            }
            SMod => {
                let rest = self.keep(num, num.cast(signed()));
                num.build(|lane| {
                    let (rest, b) = (rest.lane(lane), b.lane(lane));
                    let differs = format!("({} ^ {}) < 0", rest.signed(), b.signed());
                    num.lane()
                        .wrap(format_args!("{rest} != 0 && {differs} ? {rest} + {b} : {rest}"))
                })
            }
            _ => num.wrap(format_args!("{a} {sign} {b}")),
        })
    }

    /// `b`, or 1 where C does not define the division of `a` by it.
    fn divisor(&mut self, a: &Val, b: Val, signed: bool) -> Val {
        let (num, lane) = (b.num, b.num.lane());
        let known = self.model.constants.int(self.inst.arg(1));
        if known.is_some_and(|it| it != 0 && it != mask(num.bits)) {
            return b;
        }
        let (lowest, minus_one) = (lane.literal(1 << (num.bits - 1)), lane.literal(mask(num.bits)));
        let safe = num.build(|at| {
            let (a, b) = (a.lane(at), b.lane(at));
            let overflows = if signed {
                format!(" || ({a} == {lowest} && {b} == {minus_one})")
            } else {
                String::new()
            };
            lane.wrap(format_args!("({b} == 0{overflows}) ? {} : {b}", lane.literal(1)))
        });
        self.keep(num, safe)
    }

    pub(super) fn bits(&mut self, inst: Inst<'_>) -> Result<Val> {
        let (num, base) = (self.result_num()?, self.operand(0)?);
        let word = Num::int(num.width().max(32));
        let (width, long) =
            (word.bits, |value: &Val, lane| value.lane(lane).resize(word.bits, false));
        if inst.op == Op::BitCount {
            return Ok(base.num.of(format!("popcount({base})")).resize(num.bits, false));
        }
        if inst.op == Op::BitReverse {
            let reverse = self.helper(
                format!("spv_reverse{width}"),
                word,
                REVERSE.replace("$T", &word.to_string()),
            );
            let spare = width - num.bits;
            return Ok(num.build(|lane| {
                num.lane().cast(format_args!("{reverse}({}) >> {spare}", long(&base, lane)))
            }));
        }
        let last = inst.args.len() - 1;
        let (offset, count) = (self.operand(last - 1)?, self.operand(last)?);
        let (offset, count) = (long(&offset, 0), long(&count, 0));
        let ones = self.keep(
            word,
            format_args!("{count} < {width} ? (({word})1 << {count}) - 1 : ~({word})0"),
        );
        let insert = self.operand(last - 2)?;
        Ok(num.build(|lane| {
            let (base, insert) = (long(&base, lane), long(&insert, lane));
            num.lane().cast(match inst.op {
                Op::BitFieldInsert => {
                    format!("({base} & ~({ones} << {offset})) | ({insert} & {ones}) << {offset}")
                }
                Op::BitFieldUExtract => format!("{base} >> {offset} & {ones}"),
                _ => {
                    let top = format!("({ones} ^ {ones} >> 1)");
                    format!("(({base} >> {offset} & {ones}) ^ {top}) - {top}")
                }
            })
        }))
    }

    /// The operations whose result is a struct of a low and a high part.
    pub(super) fn extended(&mut self, inst: Inst<'_>) -> Result<String> {
        let (a, b) = (self.operand(0)?, self.operand(1)?);
        let num = a.num;
        if num.is_odd() {
            return Err(self.refuse(format!("it is not supported for {}-bit integers", num.bits)));
        }
        let (low, high) = match inst.op {
            Op::IAddCarry => {
                let sum = num.wrap(format_args!("{a} + {b}"));
                let carry = num.truth(format_args!("{sum} < {a}"));
                (sum, carry.resize(num.bits, false))
            }
            Op::ISubBorrow => {
                let borrow = num.truth(format_args!("{a} < {b}"));
                (num.wrap(format_args!("{a} - {b}")), borrow.resize(num.bits, false))
            }
            op => {
                let signed = op == Op::SMulExtended;
                let high = format!("mul_hi({}, {})", a.with_sign(signed), b.with_sign(signed));
                let a = if num.lanes == 1 { a.resize(num.bits.max(32), false) } else { a };
                (num.wrap(format_args!("{a} * {b}")), num.cast(high))
            }
        };
        Ok(format!("({}){{.m0 = {low}, .m1 = {high}}}", self.member_type(self.type_of(inst.id))?))
    }
}

const REVERSE: &str = "($T x) {
  $T mask = ~($T)0;
  for (uint step = 4 * sizeof(x); step > 0; step /= 2) {
    mask ^= mask << step;
    x = (x >> step & mask) | (x & mask) << step;
  }
  return x;
}";

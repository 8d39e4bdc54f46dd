//! The `OpenCL.std` instructions. Most are the OpenCL C function of the same name.

use std::collections::HashSet;
use std::sync::LazyLock;

use spirv::OpenclStd100Op as Std;

use crate::Result;
use crate::lower::number::{Num, Val};
use crate::lower::writer::Writer;
use crate::read::Inst;

/// The C function for `op`, and whether its integer operands have a sign.
fn function(op: Std) -> (String, bool) {
    let name = format!("{op:?}");
    match (op, name.split_once('_')) {
        (Std::fclamp, _) => ("clamp".into(), false),
        (Std::fmax_common, _) => ("max".into(), false),
        (Std::fmin_common, _) => ("min".into(), false),
        (Std::s_upsample, _) => ("upsample".into(), false),
        (_, Some((sign @ ("s" | "u"), rest))) => (rest.into(), sign == "s"),
        _ => (name, matches!(op, Std::ldexp | Std::pown | Std::rootn)),
    }
}

pub(in crate::lower) fn has_function(name: &str) -> bool {
    static NAMES: LazyLock<HashSet<String>> =
        LazyLock::new(|| (0..256).filter_map(Std::from_u32).map(|op| function(op).0).collect());
    NAMES.contains(name)
}

/// The integer functions that a driver may compute with signed overflow, in a form that has none.
fn wrapping(op: Std, num: Num, operands: &[Val]) -> Option<Val> {
    use Std::*;
    let signed = function(op).1;
    let [a, b, c] = [0, 1, 2].map(|at| operands.get(at).map(|it| it.with_sign(signed)));
    let unsigned = |at: usize| operands.get(at).map(|it| it.resize(num.bits.max(32), false));
    let wide = num.with_bits(num.bits.max(32));
    Some(
        match op {
            s_mul24 | u_mul24 => wide.wrap(format_args!("{} * {}", unsigned(0)?, unsigned(1)?)),
            s_mad24 | u_mad24 => {
                wide.wrap(format_args!("{} * {} + {}", unsigned(0)?, unsigned(1)?, unsigned(2)?))
            }
            s_mad_hi => num.wrap(format_args!(
                "{} + {}",
                num.cast(format_args!("mul_hi({}, {})", a?, b?)),
                operands.get(2)?
            )),
            s_clamp | u_clamp => num.cast(format_args!("min(max({}, {}), {})", a?, b?, c?)),
            s_abs => num.cast(format_args!(
                "max({}, {})",
                a?,
                num.wrap(format_args!("-{}", operands[0])).signed()
            )),
            _ => return None,
        }
        .resize(num.bits, false),
    )
}

/// `a * b + c` for halves, rounded to odd so that rounding it to a half is rounding once.
const FMA_TO_ODD: &str = "(float a, float b, float c) {
  float product = a * b;
  float sum = product + c;
  float part = sum - product;
  float error = (product - (sum - part)) + (c - part);
  int bits = as_int(sum);
  if (isfinite(sum) && error != 0 && (bits & 1) == 0) bits += (error > 0) == (sum > 0) ? 1 : -1;
  return as_float(bits);
}";

const NEXT_HALF: &str = "(ushort x, ushort y) {
  if ((x & 0x7fff) > 0x7c00 || (y & 0x7fff) > 0x7c00) return 0x7e00;
  int from = x < 0x8000 ? x : 0x8000 - x, to = y < 0x8000 ? y : 0x8000 - y;
  if (from == to) return y;
  if (from == 0) return to > 0 ? 1 : 0x8001;
  return (from < to) == (from > 0) ? x + 1 : x - 1;
}";

impl Writer<'_> {
    pub(super) fn standard(&mut self, inst: Inst<'_>) -> Result<String> {
        use Std::*;
        let op = Std::from_u32(inst.arg(1)).filter(|_| self.code.is_from_set(inst, "OpenCL.std\0"));
        let op = op.ok_or_else(|| self.refuse("its instruction set is not OpenCL.std"))?;
        let value = match op {
            printf => return self.printf(inst),
            prefetch => return Ok(String::new()),
            vloadn | vstoren => return self.vector_data(inst, op == vstoren),
            vload_half | vload_halfn | vloada_halfn | vstore_half | vstore_half_r
            | vstore_halfn | vstore_halfn_r | vstorea_halfn | vstorea_halfn_r => {
                return self.half_data(inst, op);
            }
            fract | frexp | lgamma_r | modf | remquo | sincos => self.two_results(inst, op),
            _ => {
                let operands = (2..inst.args.len()).map(|index| self.operand(index));
                let operands = operands.collect::<Result<_>>()?;
                self.pure(op, operands)
            }
        };
        value.map(|value| value.text)
    }

    fn pure(&mut self, op: Std, operands: Vec<Val>) -> Result<Val> {
        use Std::*;
        let (num, x) = (self.result_num()?, &operands[0]);
        if let Some(defined) = self.frame.is_checked.then(|| wrapping(op, num, &operands)).flatten()
        {
            return Ok(defined);
        }
        Ok(match op {
            shuffle | shuffle2 | select | bitselect => {
                let list: Vec<_> = operands.iter().map(|value| value.text.as_str()).collect();
                num.of(format!("{op:?}({})", list.join(", ")))
            }
            // OpenCL C 1.2 lacks it.
            ctz => {
                let below = num.wrap(format_args!("~{x} & ({x} - {})", num.literal(1)));
                num.cast(format_args!("popcount({below})"))
            }
            clz if num.is_odd() => num
                .wrap(format_args!("clz({x}) - {}", num.literal((num.width() - num.bits).into()))),
            // Drivers differ in these two results, and the module has clang's values built in.
            ilogb => {
                let x = self.widen(x.clone());
                let x = self.keep(x.num, x);
                let found = self.keep(num, num.cast(format_args!("ilogb({x})")));
                num.build(|lane| {
                    let (x, found) = (x.lane(lane), found.lane(lane));
                    format!("({x} != {x} ? 0x7fffffffu : {x} == 0 ? 0x80000000u : {found})")
                })
            }
            // Intel's CPU driver gives 0 for a NaN in a vector of floats.
            step if num.is_half() => {
                let [edge, x] = [0, 1].map(|at| self.widen(operands[at].clone()));
                let (edge, x) = (self.keep(edge.num, edge), self.keep(x.num, x));
                let lane = |at| format!("({} < {} ? 0.0f : 1.0f)", x.lane(at), edge.lane(at));
                self.narrow(num, num.widened().build(lane).text)
            }
            fabs | copysign | nan | nextafter | fma | sign | sin | cos | tan if num.is_half() => {
                self.half_function(op, num, operands)
            }
            s_abs | u_abs | s_max | u_max | s_min | u_min | s_clamp | u_clamp | popcount => {
                self.call_standard(op, num, operands, "")
            }
            _ if num.is_odd() => {
                return Err(
                    self.refuse(format!("it is not supported for {}-bit integers", num.bits))
                );
            }
            _ => self.call_standard(op, num, operands, ""),
        })
    }

    /// Calls the function for `op`, with `rest` after the operands.
    fn call_standard(&mut self, op: Std, num: Num, operands: Vec<Val>, rest: &str) -> Val {
        let (name, signed) = function(op);
        let list: Vec<_> = (operands.into_iter())
            .map(|value| self.widen(value))
            .map(|value| value.with_sign(signed && !value.num.float))
            .collect();
        let call = format!("{name}({}{rest})", list.join(", "));
        if num.float { self.narrow(num, call) } else { num.cast(call) }
    }

    /// The functions of halves that those of floats cannot stand in for.
    fn half_function(&mut self, op: Std, num: Num, operands: Vec<Val>) -> Val {
        let (x, y) = (&operands[0], &operands[operands.len() - 1]);
        let (sign, rest) = (num.literal(0x8000), num.literal(0x7fff));
        match op {
            Std::fabs => num.wrap(format_args!("{x} & {rest}")),
            Std::copysign => num.wrap(format_args!("({x} & {rest}) | ({y} & {sign})")),
            Std::nan => num.wrap(format_args!("({x} & {rest}) | {}", num.literal(0x7e00))),
            Std::sign => num.build(|lane| {
                let x = x.lane(lane);
                num.lane().wrap(format_args!(
                    "({x} & 0x7fff) > 0x7c00 ? 0 : {x} & 0x7fff ? ({x} & 0x8000) | 0x3c00 : {x}"
                ))
            }),
            // In PoCL 5, a large lane of a vector spoils the small ones.
            Std::sin | Std::cos | Std::tan => {
                let x = self.widen(x.clone());
                let x = self.keep(x.num, x);
                self.narrow(num, x.num.build(|lane| format!("{op:?}({})", x.lane(lane))).text)
            }
            Std::nextafter => {
                let next = self.helper("spv_next_half".into(), "ushort", NEXT_HALF);
                num.build(|lane| format!("{next}({}, {})", x.lane(lane), y.lane(lane)))
            }
            _ => {
                let fma = self.helper("spv_fma_to_odd".into(), "float", FMA_TO_ODD);
                let floats: Vec<_> = (operands.into_iter())
                    .map(|value| {
                        let value = self.widen(value);
                        self.keep(value.num, value)
                    })
                    .collect();
                let odd = num.widened().build(|lane| {
                    let list: Vec<_> = floats.iter().map(|value| value.lane(lane).text).collect();
                    format!("{fma}({})", list.join(", "))
                });
                self.narrow(num, odd.text)
            }
        }
    }

    /// The functions that store a second result. It goes through a private variable, since they
    /// take neither halves nor memory of another type.
    fn two_results(&mut self, inst: Inst<'_>, op: Std) -> Result<Val> {
        let (num, last) = (self.result_num()?, inst.args.len() - 1);
        let at = self.address(inst.arg(last), &[])?;
        // Clang 22 may give a pointer to any type.
        let stored = match op {
            Std::frexp | Std::lgamma_r | Std::remquo => Num::int(32).with_lanes(num.lanes),
            _ => num,
        };
        if op == Std::sincos && num.is_half() {
            let x = self.operand(2)?;
            let cosine = self.half_function(Std::cos, num, vec![x.clone()]);
            self.write_number(&at, 0, &cosine);
            return Ok(self.half_function(Std::sin, num, vec![x]));
        }
        let name = self.temporary();
        let ty = if stored.float { stored.widened().to_string() } else { stored.signed() };
        self.line(format_args!("{ty} {name};"));
        let operands = (2..last).map(|index| self.operand(index)).collect::<Result<_>>()?;
        let call = self.call_standard(op, num, operands, &format!(", &{name}"));
        let result = self.keep(num, call);
        let mut second = if stored.float { self.narrow(stored, name) } else { stored.cast(name) };
        if op == Std::lgamma_r {
            // NVIDIA and Oclgrind get the sign wrong between the negative integers.
            let x = self.widened_operand(2)?;
            let (x, found) = (self.keep(x.num, x), self.keep(stored, second));
            second = stored.build(|lane| {
                let (x, found) = (x.lane(lane), found.lane(lane));
                format!("({x} < 0 && {x} > floor({x}) ? (fmod(floor({x}), 2) != 0 ? ~0u : 1u) : {found})")
            });
        }
        self.write_number(&at, 0, &second);
        if op == Std::fract && num.is_half() {
            // Rounding must not reach 1.
            let (one, below) = (num.literal(0x3c00), num.literal(0x3bff));
            return Ok(num.wrap(format_args!("{result} == {one} ? {below} : {result}")));
        }
        Ok(result)
    }
}

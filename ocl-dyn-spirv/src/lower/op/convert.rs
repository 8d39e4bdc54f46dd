//! Conversions between numbers, with rounding and saturation.

use spirv::{Decoration, Op};

use crate::Result;
use crate::lower::number::{Num, Val};
use crate::lower::writer::Writer;
use crate::model::mask;
use crate::read::Inst;

/// The suffix of an `FPRoundingMode`.
pub(super) fn rounding(mode: u32) -> &'static str {
    ["_rte", "_rtz", "_rtp", "_rtn"][mode as usize % 4]
}

impl Writer<'_> {
    pub(super) fn convert(&mut self, inst: Inst<'_>) -> Result<Val> {
        use Op::*;
        let (to, from) = (self.result_num()?, self.operand(0)?);
        let from_signed = matches!(inst.op, SConvert | ConvertSToF | SatConvertSToU);
        let to_signed = matches!(inst.op, SConvert | ConvertFToS | SatConvertUToS);
        let saturates = matches!(inst.op, SatConvertSToU | SatConvertUToS)
            || (!to.float && self.is_decorated(Decoration::SaturatedConversion))
            || (!to.float && from.num.float && self.frame.is_checked);
        if !(to.float || from.num.float || saturates) {
            return Ok(from.resize(to.bits, from_signed));
        }

        let mode = self.model.decorations.literal(inst.id, Decoration::FPRoundingMode);
        let mut mode = mode.filter(|_| to.float || from.num.float).map_or("", rounding);
        let mut from = self.widen(from);
        if !to.float {
            // Some drivers' conversions round negative numbers the wrong way.
            let round = match std::mem::take(&mut mode) {
                "_rte" => "rint",
                "_rtp" => "ceil",
                "_rtn" => "floor",
                _ => "",
            };
            if !round.is_empty() {
                from.text = format!("{round}({from})");
            }
        }
        // NVIDIA's functions turn a NaN into the lowest integer when either type has 64 bits.
        // Intel's for CPUs turn it into 2^31 in a vector of `uint`.
        let by_hand = self.target.cautious
            || to.is_odd()
            || from.num.bits.max(to.bits) == 64
            || (to.bits == 32 && to.lanes > 1 && !to_signed);
        if saturates && from.num.float && by_hand {
            return Ok(self.saturate(from, to, to_signed));
        } else if saturates && to.is_odd() {
            return Err(self.refuse(format!("it cannot saturate to {} bits", to.bits)));
        }
        let through = if to.is_half() && from.num.float { from.num } else { to.widened() };
        let name = if to_signed { to.signed() } else { through.to_string() };
        let source = from.with_sign(from_signed);
        let converted = match (saturates, mode) {
            (true, _) => format!("convert_{name}_sat({source})"),
            _ if through == from.num => source,
            (_, "") if to.lanes == 1 => format!("({name}){source}"),
            _ => format!("convert_{name}{mode}({source})"),
        };
        Ok(match (to.is_half(), mode) {
            // An integer that a float cannot hold is far beyond a half, so it is rounded only once.
            (true, "") => self.round_to_half(&through.of(converted), "_rte"),
            (true, _) => self.round_to_half(&through.of(converted), mode),
            _ if to.float => to.of(converted),
            _ => to.cast(converted),
        })
    }

    /// A float cut to an integer in range, and a NaN as 0, without the driver's functions.
    fn saturate(&mut self, from: Val, to: Num, signed: bool) -> Val {
        let rounded = self.keep(from.num, from);
        let (lane, magnitude) = (to.lane(), to.bits - u32::from(signed));
        let limit = format!("0x1p{magnitude}f");
        let highest = lane.literal(mask(to.bits) >> u32::from(signed));
        to.build(|index| {
            let x = rounded.lane(index);
            let rest = match signed {
                true => {
                    let lowest = lane.literal(1 << magnitude);
                    let inside = lane.cast(format_args!("({}){x}", lane.signed()));
                    format!("{x} > -{limit} ? {inside} : {x} < 0 ? {lowest} : 0")
                }
                false => format!("{x} > 0 ? ({lane}){x} : 0"),
            };
            lane.wrap(format_args!("{x} >= {limit} ? {highest} : {rest}"))
        })
    }
}

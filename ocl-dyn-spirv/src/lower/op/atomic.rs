//! Atomic operations, as the relaxed ones of OpenCL C 1.2 between fences.

use spirv::{Op, Scope};

use super::pointer::Pointer;
use crate::Result;
use crate::lower::number::{Num, Val};
use crate::lower::writer::Writer;
use crate::read::Inst;

/// The end of the built-in function's name, and its operand where the instruction has none.
pub(super) fn function(op: Op) -> Option<(&'static str, Option<u64>)> {
    use Op::*;
    Some(match op {
        AtomicLoad => ("add", Some(0)),
        AtomicIIncrement => ("add", Some(1)),
        AtomicIDecrement => ("sub", Some(1)),
        AtomicFlagTestAndSet => ("xchg", Some(1)),
        AtomicFlagClear => ("xchg", Some(0)),
        AtomicStore | AtomicExchange => ("xchg", None),
        AtomicIAdd => ("add", None),
        AtomicISub => ("sub", None),
        AtomicSMin | AtomicUMin => ("min", None),
        AtomicSMax | AtomicUMax => ("max", None),
        AtomicAnd => ("and", None),
        AtomicOr => ("or", None),
        AtomicXor => ("xor", None),
        AtomicCompareExchange
        | AtomicCompareExchangeWeak
        | AtomicFAddEXT
        | AtomicFMinEXT
        | AtomicFMaxEXT => ("cmpxchg", None),
        _ => return None,
    })
}

/// The integer that an operation works on.
struct Cell {
    pointer: Pointer,
    num: Num,
    signed: bool,
    /// Whether the host and other devices take part, which needs OpenCL C 2.0.
    is_shared: bool,
}

impl Writer<'_> {
    pub(super) fn atomic(&mut self, inst: Inst<'_>) -> Result<Val> {
        use Op::*;
        let (name, implied) = function(inst.op).unwrap_or_default();
        let pointer = self.pointer(inst.arg(0))?;
        let held = self.num(pointer.pointee)?;
        let num = held.as_int();
        match (num.bits, num.lanes) {
            (32, 1) => {}
            (64, 1) if matches!(name, "add" | "sub" | "xchg" | "cmpxchg") => {
                self.need_extension("cl_khr_int64_base_atomics")?;
            }
            (64, 1) => self.need_extension("cl_khr_int64_extended_atomics")?,
            _ => return Err(self.refuse("OpenCL C has atomics of 32 and 64 bits only")),
        }
        let all_devices = "__opencl_c_atomic_scope_all_devices";
        let is_shared = self.scope(inst.arg(1)) == Some(Scope::CrossDevice)
            && self.surely_has(all_devices)
            && self.need_feature(all_devices).is_ok();
        let cell =
            Cell { pointer, num, signed: matches!(inst.op, AtomicSMin | AtomicSMax), is_shared };

        let compares = matches!(inst.op, AtomicCompareExchange | AtomicCompareExchangeWeak);
        let operand = match implied {
            Some(bits) => num.literal(bits),
            None => self.operand(3 + usize::from(compares))?,
        };
        let is_ordered = self.is_ordered(inst.arg(2)) || (compares && self.is_ordered(inst.arg(3)));
        if is_ordered {
            self.atomic_fence(inst.arg(1))?;
        }
        let old = if compares {
            let expected = self.operand(5)?.reinterpret(num);
            self.update(&cell, name, &[expected, operand.reinterpret(num)])?
        } else if name == "cmpxchg" {
            let (seen, old) = (self.keep(num, 0), self.keep(num, 0));
            let new = match inst.op {
                AtomicFAddEXT => format!("as_{num}(as_{held}({old}) + {operand})"),
                AtomicFMinEXT => format!("as_{num}(fmin(as_{held}({old}), {operand}))"),
                _ => format!("as_{num}(fmax(as_{held}({old}), {operand}))"),
            };
            self.line(format_args!("do {{ {old} = {seen};"));
            let found = self.update(&cell, name, &[old.clone(), num.of(new)])?;
            self.line(format_args!("{seen} = {found}; }} while ({seen} != {old});"));
            old
        } else {
            self.update(&cell, name, &[operand.reinterpret(num)])?
        };
        if is_ordered {
            self.atomic_fence(inst.arg(1))?;
        }
        Ok(match inst.op {
            AtomicFlagTestAndSet => num.truth(format_args!("{old} != 0")),
            _ => old.reinterpret(held),
        })
    }

    /// Calls a built-in function, and returns the old value.
    fn update(&mut self, cell: &Cell, name: &str, operands: &[Val]) -> Result<Val> {
        let Cell { pointer: Pointer { text, space, .. }, num, signed, is_shared } = cell;
        let ty = if *signed { num.signed() } else { num.to_string() };
        let operands: Vec<_> = operands.iter().map(|value| value.with_sign(*signed)).collect();
        if !is_shared && *space != "__generic" {
            if !matches!(*space, "global" | "local") {
                return Err(self.refuse(format!("OpenCL C has no atomics in {space} memory")));
            }
            let (prefix, list) =
                (if num.bits == 64 { "atom" } else { "atomic" }, operands.join(", "));
            let call = format!("{prefix}_{name}((volatile {space} {ty}*){text}, {list})");
            return Ok(self.keep(*num, call));
        }
        if num.bits == 64 {
            self.need_extension("cl_khr_int64_base_atomics")?;
            self.need_extension("cl_khr_int64_extended_atomics")?;
        }
        let pointer = format!("(volatile {space} atomic_{ty}*){text}");
        let scope = if *is_shared { "all_svm_devices" } else { "device" };
        let order = format!("memory_order_relaxed, memory_scope_{scope}");
        let call = match (name, &operands[..]) {
            (_, [expected, new]) => {
                let old = self.keep(*num, expected);
                let rest = format!("&{old}, {new}, memory_order_relaxed, {order}");
                self.line(format_args!(
                    "atomic_compare_exchange_strong_explicit({pointer}, {rest});"
                ));
                return Ok(old);
            }
            ("xchg", _) => format!("atomic_exchange_explicit({pointer}, {}, {order})", operands[0]),
            _ => format!("atomic_fetch_{name}_explicit({pointer}, {}, {order})", operands[0]),
        };
        Ok(self.keep(*num, call))
    }
}

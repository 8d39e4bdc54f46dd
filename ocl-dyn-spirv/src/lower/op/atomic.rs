//! Atomic operations, as the relaxed ones of OpenCL C 1.2 between fences.

use spirv::{Op, Scope};

use super::barrier::{ALL_DEVICES, DEVICE, LOCAL_AND_GLOBAL, Order};
use super::pointer::Pointer;
use crate::Result;
use crate::lower::number::{Num, Val};
use crate::lower::writer::Writer;
use crate::read::{Id, Inst};

/// The end of the built-in function's name, and its operand where the instruction has none.
pub(super) fn function(op: Op) -> Option<(&'static str, Option<u64>)> {
    use Op::*;
    Some(match op {
        AtomicLoad => ("load", None),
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

/// An atomic operation, from an instruction or from an imported function.
pub(super) struct Atomic {
    pub op: Op,
    pub pointer: Id,
    pub held: Num,
    /// The operands in the order of OpenCL C, where the value to compare with comes first.
    pub values: Vec<Val>,
    pub scope: Scope,
    pub order: Order,
}

/// The integer that an operation works on.
struct Cell {
    pointer: Pointer,
    num: Num,
    signed: bool,
    /// The scope, if the operation needs the functions of OpenCL C 2.0.
    scope: Option<&'static str>,
}

impl Writer<'_> {
    pub(super) fn atomic(&mut self, inst: Inst<'_>) -> Result<Val> {
        let (op, pointer) = (inst.op, inst.arg(0));
        let held = self.num(self.contents(self.def(pointer)?)?.1)?;
        let (order, values) = match op {
            Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => {
                let order = self.order(inst.arg(2)).max(self.order(inst.arg(3)));
                (order, vec![self.operand(5)?, self.operand(4)?])
            }
            _ => {
                let value = inst.args.get(3).map(|&id| self.number(id)).transpose()?;
                (self.order(inst.arg(2)), Vec::from_iter(value))
            }
        };
        // Early translators gave an order to the atomics of OpenCL C 1.x, which have none.
        let order = if self.model.is_from_opencl_1 { Order::Relaxed } else { order };
        self.fenced(Atomic { op, pointer, held, values, scope: self.scope(inst.arg(1)), order })
    }

    /// Writes the operation, and returns its result.
    pub(super) fn fenced(&mut self, atomic: Atomic) -> Result<Val> {
        let (scope, order) = (atomic.scope, atomic.order);
        if order == Order::Relaxed {
            return self.relaxed(atomic);
        }
        self.fence(scope, order, LOCAL_AND_GLOBAL)?;
        let old = self.relaxed(atomic)?;
        self.fence(scope, order, LOCAL_AND_GLOBAL).map(|()| old)
    }

    fn relaxed(
        &mut self,
        Atomic { op, pointer, held, mut values, scope, .. }: Atomic,
    ) -> Result<Val> {
        use Op::*;
        let ((name, implied), num) = (function(op).unwrap_or_default(), held.as_int());
        let pointer = self.pointer(pointer)?;
        values.extend(implied.map(|bits| num.literal(bits)));
        match (num.bits, num.lanes) {
            (32, 1) => {}
            (64, 1) if matches!(name, "load" | "add" | "sub" | "xchg" | "cmpxchg") => {
                self.need_extension("cl_khr_int64_base_atomics")?;
            }
            (64, 1) => self.need_extension("cl_khr_int64_extended_atomics")?,
            _ => return Err(self.refuse("OpenCL C has atomics of 32 and 64 bits only")),
        }
        let is_new = pointer.space == "__generic"
            || (scope == Scope::CrossDevice && self.surely_has(ALL_DEVICES))
            // Without it, a load is a volatile one, which must fit a register.
            || (op == AtomicLoad && pointer.space != "constant"
                && (self.surely_has(DEVICE) || num.bits > self.model.address_bits));
        let scope = is_new.then(|| self.wide_scope(scope)).transpose()?;
        let cell = Cell { pointer, num, signed: matches!(op, AtomicSMin | AtomicSMax), scope };

        let old = match (op, &values[..]) {
            (AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT, [operand]) => {
                let (seen, old) = (self.keep(num, 0), self.keep(num, 0));
                let new = match op {
                    AtomicFAddEXT => format!("as_{num}(as_{held}({old}) + {operand})"),
                    AtomicFMinEXT => format!("as_{num}(fmin(as_{held}({old}), {operand}))"),
                    _ => format!("as_{num}(fmax(as_{held}({old}), {operand}))"),
                };
                self.line(format_args!("do {{ {old} = {seen};"));
                let found = self.update(&cell, name, &[old.clone(), num.of(new)])?;
                self.line(format_args!("{seen} = {found}; }} while ({seen} != {old});"));
                old
            }
            _ => {
                let values: Vec<_> = values.iter().map(|value| value.reinterpret(num)).collect();
                self.update(&cell, name, &values)?
            }
        };
        Ok(match op {
            AtomicFlagTestAndSet => num.truth(format_args!("{old} != 0")),
            _ => old.reinterpret(held),
        })
    }

    /// Calls a built-in function, and returns the old value.
    fn update(&mut self, cell: &Cell, name: &str, operands: &[Val]) -> Result<Val> {
        let Cell { pointer: Pointer { text, space, .. }, num, signed, scope } = cell;
        let ty = if *signed { num.signed() } else { num.to_string() };
        let operands: Vec<_> = operands.iter().map(|value| value.with_sign(*signed)).collect();
        let Some(scope) = scope else {
            if name == "load" {
                let ty = self.alias(&ty, None);
                return Ok(self.keep(*num, format_args!("*(volatile {space} {ty}*){text}")));
            }
            if !matches!(*space, "global" | "local") {
                return Err(self.refuse(format!("OpenCL C has no atomics in {space} memory")));
            }
            let (prefix, list) =
                (if num.bits == 64 { "atom" } else { "atomic" }, operands.join(", "));
            let call = format!("{prefix}_{name}((volatile {space} {ty}*){text}, {list})");
            return Ok(self.keep(*num, call));
        };
        if num.bits == 64 {
            self.need_extension("cl_khr_int64_base_atomics")?;
            self.need_extension("cl_khr_int64_extended_atomics")?;
        }
        let pointer = format!("(volatile {space} atomic_{ty}*){text}");
        let order = format!("memory_order_relaxed, {scope}");
        let call = match (name, &operands[..]) {
            (_, [expected, new]) => {
                let old = self.keep(*num, expected);
                let rest = format!("&{old}, {new}, memory_order_relaxed, {order}");
                self.line(format_args!(
                    "atomic_compare_exchange_strong_explicit({pointer}, {rest});"
                ));
                return Ok(old);
            }
            ("xchg", [new]) => format!("atomic_exchange_explicit({pointer}, {new}, {order})"),
            (_, [value]) => format!("atomic_fetch_{name}_explicit({pointer}, {value}, {order})"),
            _ => format!("atomic_load_explicit({pointer}, {order})"),
        };
        Ok(self.keep(*num, call))
    }
}

//! Calls to built-in functions that a module imports by their mangled names.

use spirv::{Op, Scope};

use super::atomic::Atomic;
use super::barrier::Order;
use crate::Result;
use crate::analysis::link::{built_in_named, undefined};
use crate::analysis::mangling::{Mangled, Parameter};
use crate::lower::names;
use crate::lower::origin::{Choice, only};
use crate::lower::writer::Writer;
use crate::model::{Ty, Type};
use crate::read::Id;

/// The enumerations that built-in functions take.
const ENUMERATIONS: [&str; 2] = ["memory_order", "memory_scope"];

/// The instruction that an atomic function stands for, and whether the function is of OpenCL C 2.0.
fn atomic_instruction(name: &str, signed: bool) -> Option<(Op, bool)> {
    use Op::*;
    let name = name.strip_prefix("atomic_").or(name.strip_prefix("atom_"))?;
    let stem = name.trim_end_matches("_explicit").trim_start_matches("fetch_");
    let op = match stem {
        "add" => AtomicIAdd,
        "sub" => AtomicISub,
        "inc" => AtomicIIncrement,
        "dec" => AtomicIDecrement,
        "min" if signed => AtomicSMin,
        "min" => AtomicUMin,
        "max" if signed => AtomicSMax,
        "max" => AtomicUMax,
        "and" => AtomicAnd,
        "or" => AtomicOr,
        "xor" => AtomicXor,
        "xchg" | "exchange" => AtomicExchange,
        "cmpxchg" => AtomicCompareExchange,
        "load" => AtomicLoad,
        "store" => AtomicStore,
        _ => return None,
    };
    Some((op, stem != name || matches!(stem, "exchange" | "load" | "store")))
}

impl Writer<'_> {
    /// The current `OpFunctionCall`, whose callee no module defines.
    pub fn imported_call(&mut self, callee: Id) -> Result<String> {
        let (inst, symbol) = (self.inst, self.symbols.missing(callee).unwrap_or_default());
        let found = Mangled::parse(symbol).filter(|it| it.parameters.len() + 1 == inst.args.len());
        let Mangled { name, parameters } = found.ok_or_else(|| undefined(symbol))?;
        if let Some(built_in) = built_in_named(name) {
            let dimension = inst.args.get(1).map(|&id| self.value(id)).transpose()?;
            let num = self.result_num()?;
            return Ok(self.work_item(built_in, num, dimension)?.text);
        }
        if !names::is_built_in(name) {
            return Err(undefined(symbol));
        }
        if let Some(atomic) = self.imported_atomic(name, &parameters)? {
            let old = self.fenced(atomic)?;
            return Ok(if self.type_of(inst.id) == Ty::VOID { String::new() } else { old.text });
        }
        if name.contains("sub_group") {
            self.need_sub_groups()?;
        } else if name.starts_with("work_group_") && name != "work_group_barrier" {
            self.need_feature("__opencl_c_work_group_collective_functions")?;
        } else if name.starts_with("atomic_") || name == "work_group_barrier" {
            self.need_version_2()?;
        }
        let arguments = inst.args_from(1).iter().zip(parameters);
        let arguments = arguments.map(|(&id, parameter)| self.imported_argument(id, parameter));
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        let call = self.choose(&arguments, |all| format!("{name}({})", all.join(", ")))?;
        if name.ends_with("barrier") {
            self.line(self.waiting(&format!("{call};")));
            return Ok(String::new());
        } else if self.type_of(inst.id) == Ty::VOID {
            return Ok(call);
        }
        match self.result_num()? {
            num if num.is_half() => {
                Err(self.refuse("an imported built-in function cannot give a half"))
            }
            num => Ok(num.cast(call).text),
        }
    }

    /// What a pointer points to is told by the name alone: clang's pointers may have any type.
    fn imported_argument(&mut self, id: Id, parameter: Parameter<'_>) -> Result<Choice> {
        let Parameter { name, lanes, is_atomic, is_scalar } = parameter;
        Ok(only(match self.model.types[self.type_of(id)] {
            Type::Image(_) | Type::Sampler => return self.handle(id),
            Type::Pointer(..) if is_scalar => {
                let pointer = self.pointer(id)?;
                let atomic = if is_atomic { "atomic_" } else { "" };
                format!("({} {atomic}{name}{lanes}*){}", pointer.space, pointer.text)
            }
            _ if ENUMERATIONS.contains(&name) => format!("({name}){}", self.number(id)?),
            _ if is_scalar && name != "half" => self.number(id)?.with_sign(parameter.is_signed()),
            _ => {
                return Err(
                    self.refuse(format!("an imported built-in function cannot take a {name:?}"))
                );
            }
        }))
    }

    fn imported_atomic(
        &mut self,
        name: &str,
        parameters: &[Parameter<'_>],
    ) -> Result<Option<Atomic>> {
        let (inst, cell) = (self.inst, parameters.first().copied().unwrap_or_default());
        let Some((op, is_new)) = atomic_instruction(name, cell.is_signed()) else {
            return Ok(None);
        };
        let count = parameters.iter().skip(1).take_while(|parameter| parameter.is_scalar).count();
        let values = (2..2 + count).map(|index| self.operand(index)).collect::<Result<Vec<_>>>()?;
        let held = values.first().map_or_else(|| self.result_num(), |value| Ok(value.num))?;
        // Clang's numbers for the enumerations. What is not constant counts as the strongest.
        let setting =
            |place| inst.args.get(2 + count + place).map(|&id| self.model.constants.int(id));
        let order = match setting(0) {
            _ if !is_new => Order::Relaxed,
            Some(Some(0)) => Order::Relaxed,
            Some(Some(2..=4)) => Order::AcquireRelease,
            _ => Order::Sequential,
        };
        let scope = match setting(1) {
            None | Some(Some(2)) => Scope::Device,
            Some(Some(0 | 1 | 4)) => Scope::Workgroup,
            _ => Scope::CrossDevice,
        };
        let op = match (op, held.float) {
            (Op::AtomicIAdd, true) => Op::AtomicFAddEXT,
            (Op::AtomicUMin, true) => Op::AtomicFMinEXT,
            (Op::AtomicUMax, true) => Op::AtomicFMaxEXT,
            (Op::AtomicISub, true) => return Ok(None),
            _ => op,
        };
        Ok(Some(Atomic { op, pointer: inst.arg(1), held, values, scope, order }))
    }
}

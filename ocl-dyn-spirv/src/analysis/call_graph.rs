//! The order in which functions are written.

use std::collections::HashMap;

use spirv::Op;

use super::link::Symbols;
use crate::read::{Code, Id, Inst};
use crate::{Error, Result};

/// The functions that the kernels need, each after those it calls. Without kernels, the exported
/// functions take their place.
pub(crate) fn callees_first<'a>(code: &'a Code, symbols: &Symbols) -> Result<Vec<Inst<'a>>> {
    let entry_points = code.globals().filter(|inst| inst.op == Op::EntryPoint);
    let mut roots: Vec<_> = entry_points.map(|inst| inst.arg(1)).collect();
    if roots.is_empty() {
        roots.clone_from(&symbols.exports);
    }
    roots.reverse();
    let mut is_done = HashMap::<Id, bool>::new();
    let mut path: Vec<(Option<Inst<'a>>, Vec<Id>)> = vec![(None, roots)];
    let mut order = Vec::new();
    while let Some((caller, callees)) = path.last_mut() {
        let Some(callee) = callees.pop().map(|id| symbols.resolve(id)) else {
            is_done.extend(caller.map(|function| (function.id, true)));
            order.extend(*caller);
            path.pop();
            continue;
        };
        match (is_done.get(&callee), code.def(callee)) {
            (Some(false), _) => {
                let (instruction, reason) = ("OpFunctionCall", "OpenCL has no recursion");
                let (instruction, reason) = (instruction.into(), reason.into());
                return Err(Error::Unsupported { instruction, reason });
            }
            (None, Some(function)) if symbols.missing(callee).is_none() => {
                is_done.insert(callee, false);
                let calls = code.body(function).filter(|inst| inst.op == Op::FunctionCall);
                path.push((Some(function), calls.map(|call| call.arg(0)).collect()));
            }
            _ => {}
        }
    }
    Ok(order)
}

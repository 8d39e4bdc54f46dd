//! The order in which functions are written.

use std::collections::HashMap;

use spirv::Op;

use super::link::Symbols;
use crate::read::{Code, Flow, Id, Inst};
use crate::{Error, Result};

/// The kernels' functions. Without kernels, the exported functions take their place.
pub(crate) fn roots(code: &Code, symbols: &Symbols) -> Vec<Id> {
    let entry_points = code.globals().filter(|inst| inst.op == Op::EntryPoint);
    let kernels: Vec<_> = entry_points.map(|inst| symbols.resolve(inst.arg(1))).collect();
    if kernels.is_empty() { symbols.exports.clone() } else { kernels }
}

/// The functions that the [`roots`] need, each after those it calls.
pub(crate) fn callees_first<'a>(code: &'a Code, symbols: &Symbols) -> Result<Vec<Inst<'a>>> {
    let mut roots = roots(code, symbols);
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
        match (is_done.get(&callee), code.def_of(callee, Op::Function)) {
            (Some(false), _) => {
                let (instruction, reason) = ("OpFunctionCall", "OpenCL has no recursion");
                let (instruction, reason) = (instruction.into(), reason.into());
                return Err(Error::Unsupported { instruction, reason });
            }
            (None, Some(function)) if symbols.missing(callee).is_none() => {
                is_done.insert(callee, false);
                let blocks = Flow::new(code, function).blocks;
                let all = blocks.iter().flat_map(|block| block.body(code));
                let calls = all.filter(|inst| inst.op == Op::FunctionCall);
                path.push((Some(function), calls.map(|call| call.arg(0)).collect()));
            }
            _ => {}
        }
    }
    Ok(order)
}

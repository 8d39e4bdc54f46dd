//! Chains of types, constants and calls that would overflow the stack of a driver's translator.

use std::collections::HashMap;

use spirv::Op;

use crate::read::{Code, Id, Inst, ids};

/// Room for the 255 levels of types that SPIR-V allows, and for what uses them.
const MAX_DEPTH: usize = 300;
/// Types that point to each other are walked in an order that we cannot know, so each such pointer
/// may start the chain anew.
const MAX_DEPTH_WITH_CYCLES: usize = 1000;

pub(super) fn hazard(code: &Code) -> Option<String> {
    // The depth of each finished id. One on the path has `None`.
    let mut depths = HashMap::<Id, Option<usize>>::new();
    let (mut deepest, mut deepest_type) = (0, 0);
    let roots = code.globals().filter(|inst| inst.id != 0).chain(code.functions());
    // Each step has an id, those that it has still to visit, and the depth of those visited.
    let mut path = vec![(0, Vec::from_iter(roots.map(|inst| inst.id)), 0)];
    path[0].1.reverse();
    while let Some((id, rest, depth)) = path.last_mut() {
        let Some(next) = rest.last().and_then(|&next| code.def(next)) else {
            depths.insert(*id, Some(*depth + 1));
            deepest = deepest.max(*depth);
            if code.def(*id).is_some_and(|inst| inst.op.is_type()) {
                deepest_type = deepest_type.max(*depth + 1);
            }
            path.pop();
            continue;
        };
        match depths.get(&next.id) {
            Some(None) if next.op == Op::Function => return Some("is recursive".into()),
            Some(known) => {
                *depth = known.unwrap_or(0).max(*depth);
                rest.pop();
            }
            None => {
                depths.insert(next.id, None);
                path.push((next.id, used_by(code, next), 0));
            }
        }
    }
    let cycles = code.globals().filter(|inst| inst.op == Op::TypeForwardPointer).count();
    (deepest > MAX_DEPTH || cycles * deepest_type > MAX_DEPTH_WITH_CYCLES)
        .then(|| format!("nests types, constants or calls over {MAX_DEPTH} deep"))
}

fn used_by(code: &Code, inst: Inst<'_>) -> Vec<Id> {
    if inst.op == Op::Function {
        let calls = code.body(inst).filter(|inst| inst.op == Op::FunctionCall);
        return calls.map(|call| call.arg(0)).collect();
    }
    ids(code, inst).into_iter().chain((inst.ty != 0).then_some(inst.ty)).collect()
}

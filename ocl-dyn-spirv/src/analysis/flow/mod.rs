//! From a function's branches to loops and conditions.
//!
//! Each function becomes a [`Graph`]. Its loops get one entrance each, its barriers get a shape
//! that every driver handles, and the result is folded into a tree of [`Statement`]s.

mod entrances;
mod graph;
mod lockstep;
mod loops;
mod regions;
mod tree;
mod waits;

use std::collections::{HashMap, HashSet};

pub(crate) use graph::{Graph, Node, Selector};
pub(crate) use loops::Loops;
pub(crate) use tree::{Statement, Tree};

use self::regions::Regions;
use self::waits::Waits;
use super::link::Symbols;
use crate::model::Model;
use crate::read::{Code, Flow, Id, Inst};
use crate::{Error, Result};

/// How one function is written.
pub(crate) struct Plan<'a> {
    pub function: Inst<'a>,
    pub flow: Flow<'a>,
    pub graph: Graph,
    /// Whether all work-items go through the function together, as [`lockstep`] describes.
    pub is_lockstep: bool,
}

/// Plans `functions`, of which each comes after those that it calls. Without `shapes_barriers`,
/// barriers stay where the module has them.
pub(crate) fn plan<'a>(
    code: &'a Code,
    model: &Model,
    symbols: &Symbols,
    functions: &[Inst<'a>],
    shapes_barriers: bool,
) -> Result<Vec<Plan<'a>>> {
    let mut waits = Waits::new(model, symbols);
    let (mut plans, mut irregular) = (Vec::new(), Vec::new());
    let mut neighbours = HashMap::<Id, Vec<Id>>::new();
    for &function in functions {
        let flow = Flow::new(code, function);
        let graph = Graph::new(code, &flow, |inst| waits.of(inst).filter(|_| shapes_barriers));
        let graph = entrances::one_for_each_loop(graph);
        if graph.has_waits() {
            let regions = Regions::between_decisions(&graph, &loops_of(&graph)?);
            waits.add(function.id, regions::may_skip_barriers(&graph));
            irregular.extend((!regions.are_regular(&graph)).then_some(function.id));
            for callee in code.body(function).filter_map(|inst| waits.callee(inst)) {
                neighbours.entry(function.id).or_default().push(callee);
                neighbours.entry(callee).or_default().push(function.id);
            }
        }
        plans.push(Plan { function, flow, graph, is_lockstep: false });
    }

    // A function in lockstep is called by all work-items, and all of them make its calls.
    let mut in_lockstep = HashSet::new();
    while let Some(id) = irregular.pop() {
        in_lockstep.insert(id);
        irregular.extend(neighbours.remove(&id).unwrap_or_default());
    }
    for plan in plans.iter_mut().filter(|plan| plan.graph.has_waits()) {
        let loops = loops_of(&plan.graph)?;
        plan.is_lockstep = in_lockstep.contains(&plan.function.id);
        plan.graph = match plan.is_lockstep {
            true => lockstep::rearrange(&plan.graph, &loops),
            false => Regions::between_decisions(&plan.graph, &loops).fence_off(&plan.graph),
        };
    }
    Ok(plans)
}

fn loops_of(graph: &Graph) -> Result<Loops> {
    Loops::nested(&graph.predecessors()).ok_or_else(|| Error::Unsupported {
        instruction: "OpControlBarrier".into(),
        reason: format!(
            "the loops of its function are too tangled, or nested over {} deep",
            loops::MAX_DEPTH
        ),
    })
}

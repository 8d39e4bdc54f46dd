//! From a function's branches to loops and conditions.
//!
//! Each function becomes a [`Graph`]. Its loops get one entrance each, its barriers get a shape
//! that every driver handles, and the result is folded into a tree of [`Statement`]s.

mod entrances;
mod graph;
mod joins;
mod lockstep;
mod loops;
mod regions;
mod rounds;
mod steps;
mod tree;
mod uniform;
mod waits;

use std::collections::{HashMap, HashSet};

use spirv::Op;

pub(crate) use graph::{Graph, Node, Selector};
pub(crate) use loops::Loops;
pub(crate) use steps::DONE;
pub(crate) use tree::{Statement, Tree};

use self::regions::Regions;
use self::uniform::Uniformity;
use self::waits::Waits;
use super::Program;
use crate::read::{Flow, Id, Inst};
use crate::summary::forwarded_to;
use crate::{Error, Result};

/// How one function is written.
pub(crate) struct Plan<'a> {
    pub function: Inst<'a>,
    pub flow: Flow<'a>,
    pub graph: Graph,
    pub form: Form,
}

/// How the work-items go through a function.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    /// As the module says.
    Own,
    /// Together, as [`lockstep`] describes.
    Lockstep,
    /// In [`steps`], so that a value may be used in a later round of a loop.
    Steps,
}

/// Which functions with barriers are left in the module's own shape. The others run in lockstep.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Trust {
    All,
    Regular,
    Simple,
    /// The simple ones whose loops have one way out.
    Simplest,
}

/// The outcome of [`plan`].
pub(crate) enum Planned<'a> {
    Ready(Vec<Plan<'a>>),
    /// These functions call each other, and one must run in lockstep. The calls must be inlined first.
    Inline(HashSet<Id>),
}

/// How often [`joins`] is tried on one function.
const MAX_JOINS: usize = 4;

/// Plans `functions`, of which each comes after those that it calls. One that `may_diverge` runs in
/// steps, which hold even if its work-items reach different barriers.
pub(crate) fn plan<'a>(
    program: &Program<'a>,
    functions: &[Inst<'a>],
    trust: Trust,
    may_diverge: impl Fn(Id) -> bool,
) -> Result<Planned<'a>> {
    let code = program.code;
    let (mut waits, kernels) = (Waits::new(program), kernel_bodies(program, functions));
    let (mut plans, mut irregular) = (Vec::new(), Vec::new());
    let mut neighbours = HashMap::<Id, Vec<Id>>::new();
    for &function in functions {
        let flow = Flow::new(code, function);
        if may_diverge(function.id) {
            let graph = steps::rearrange(code, &Graph::new(code, &flow, |inst| waits.of(inst)));
            plans.push((Plan { function, flow, graph, form: Form::Steps }, None));
            continue;
        }
        let graph = Graph::new(code, &flow, |inst| waits.of(inst).filter(|_| trust != Trust::All));
        let graph = rounds::split_heads(entrances::one_for_each_loop(graph));
        let plan = Plan { function, flow, graph, form: Form::Own };
        let mut shaped = None;
        if plan.graph.has_waits() {
            waits.add(function.id, regions::may_skip_barriers(&plan.graph));
            shaped = regular(program, &plan, kernels.contains(&function.id), trust)?;
            irregular.extend(shaped.is_none().then_some(function.id));
            for callee in code.body(function).filter_map(|inst| waits.callee(inst)) {
                neighbours.entry(function.id).or_default().push(callee);
                neighbours.entry(callee).or_default().push(function.id);
            }
        }
        plans.push((plan, shaped));
    }

    let mut calling = HashSet::new();
    while let Some(id) = irregular.pop() {
        let others = neighbours.remove(&id).unwrap_or_default();
        calling.extend(&others);
        irregular.extend(others);
    }
    if !calling.is_empty() {
        return Ok(Planned::Inline(calling));
    }
    let finish = |(plan, shaped): (Plan<'a>, Option<Graph>)| {
        if shaped.is_some() || plan.form != Form::Own || !plan.graph.has_waits() {
            return Ok(Plan { graph: shaped.unwrap_or(plan.graph), ..plan });
        }
        let loops = loops_of(&plan.graph)?;
        let (graph, form) = if rounds::may_differ(&plan.graph, &loops) {
            (steps::rearrange(code, &Graph::new(code, &plan.flow, |it| waits.of(it))), Form::Steps)
        } else {
            (lockstep::rearrange(&plan.graph, &loops), Form::Lockstep)
        };
        Ok(Plan { graph, form, ..plan })
    };
    plans.into_iter().map(finish).collect::<Result<_>>().map(Planned::Ready)
}

/// The function in a shape that the driver is trusted with, if it can be given one.
fn regular(
    program: &Program<'_>,
    plan: &Plan<'_>,
    is_kernel: bool,
    trust: Trust,
) -> Result<Option<Graph>> {
    let mut graph = plan.graph.clone();
    for _ in 0..=MAX_JOINS {
        let loops = loops_of(&graph)?;
        let (regions, doubtful) = Regions::between_decisions(&graph, &loops);
        let Some(targets) = regions.parting(&graph) else {
            let uniformity = || Uniformity::new(program, &graph, &loops, &regions, is_kernel);
            let is_trusted = (trust == Trust::Regular
                || regions.are_simple(&graph, &loops, trust == Trust::Simple))
                && (doubtful.is_empty() || uniformity().agree_at(&graph, &plan.flow, &doubtful));
            return Ok(is_trusted.then(|| regions.fence_off(&graph, &loops, trust)));
        };
        let Some(joined) = joins::before(&targets, &graph, &loops, &regions) else { break };
        graph = joined;
    }
    Ok(None)
}

/// The functions whose arguments are always those of a kernel.
fn kernel_bodies(program: &Program<'_>, functions: &[Inst<'_>]) -> HashSet<Id> {
    let Program { code, symbols, .. } = *program;
    let entry_points = code.globals().filter(|inst| inst.op == Op::EntryPoint);
    let kernels: HashSet<_> = entry_points.map(|inst| symbols.resolve(inst.arg(1))).collect();
    let mut callers = HashMap::<Id, usize>::new();
    let all = functions.iter().flat_map(|&function| code.body(function));
    for call in all.filter(|inst| inst.op == Op::FunctionCall) {
        *callers.entry(symbols.resolve(call.arg(0))).or_default() += 1;
    }
    let uncalled =
        functions.iter().filter(|it| kernels.contains(&it.id) && !callers.contains_key(&it.id));
    let body =
        |kernel: &Inst<'_>| forwarded_to(code, *kernel).filter(|id| callers.get(id) == Some(&1));
    uncalled.map(|kernel| body(kernel).unwrap_or(kernel.id)).collect()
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

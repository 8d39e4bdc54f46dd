//! Proves that the work-items of a group agree on a branch, by where its condition comes from.
//!
//! The proof takes the function to be regular. Up to the first decision on which they disagree it
//! is, so there is no such decision.

use std::collections::{HashMap, HashSet};

use spirv::{BuiltIn, Op, StorageClass};

use super::regions::Regions;
use super::{Graph, Loops, Node, Program};
use crate::read::{Flow, Id, Inst, ids};

pub(super) struct Uniformity<'a> {
    program: &'a Program<'a>,
    /// Whether the function's arguments are those of a kernel.
    is_kernel: bool,
    /// The phis that every work-item enters by the same branch.
    phis: HashSet<Id>,
    /// The variables that are only loaded, and stored by all work-items: each with the values.
    variables: HashMap<Id, Vec<Id>>,
}

impl<'a> Uniformity<'a> {
    pub fn new(
        program: &'a Program<'a>,
        graph: &Graph,
        loops: &Loops,
        regions: &Regions,
        is_kernel: bool,
    ) -> Self {
        let code = program.code;
        let (is_shared, predecessors) = (regions.run_by_all(graph, loops), graph.predecessors());
        let mut found =
            Self { program, is_kernel, phis: HashSet::new(), variables: HashMap::new() };
        for (node, &kind) in graph.nodes.iter().enumerate() {
            let (start, end) = match kind {
                Node::Code { start, end, .. } => (start, end),
                Node::Wait { at, .. } => (at, at + 1),
                _ => continue,
            };
            let is_entered_together = regions.firsts[node] == node
                && is_shared[node]
                && predecessors[node].iter().all(|&from| is_shared[from]);
            for inst in code.starting_at(start).take_while(|inst| inst.at < end) {
                found.phis.extend((inst.op == Op::Phi && is_entered_together).then_some(inst.id));
                match inst.op {
                    Op::Variable if inst.arg(0) == StorageClass::Function as u32 => {
                        found.variables.insert(inst.id, inst.args_from(1).to_vec());
                    }
                    Op::Load | Op::LifetimeStart | Op::LifetimeStop => {}
                    Op::Store if is_shared[node] => {
                        found.variables.entry(inst.arg(0)).and_modify(|all| all.push(inst.arg(1)));
                        found.variables.remove(&inst.arg(1));
                    }
                    _ => ids(code, inst).iter().for_each(|id| _ = found.variables.remove(id)),
                }
            }
        }
        found
    }

    /// Whether all work-items go the same way at each of `nodes`.
    pub fn agree_at(&self, graph: &Graph, flow: &Flow<'_>, nodes: &[usize]) -> bool {
        let condition = |&node: &usize| match graph.nodes[node] {
            Node::Code { block, .. } => Some(flow.blocks[block].terminator.arg(0)),
            _ => None,
        };
        let Some(mut pending) = nodes.iter().map(condition).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let mut seen = HashSet::new();
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                let Some(sources) = self.program.code.def(id).and_then(|it| self.sources(it))
                else {
                    return false;
                };
                pending.extend(sources);
            }
        }
        true
    }

    /// The values that `inst` is the same for all work-items if they are. `None` if it may not be.
    fn sources(&self, inst: Inst<'_>) -> Option<Vec<Id>> {
        use BuiltIn::*;
        match inst.op {
            op if op.is_constant() => Some(Vec::new()),
            Op::FunctionParameter => self.is_kernel.then(Vec::new),
            Op::Phi => {
                self.phis.contains(&inst.id).then(|| inst.args.iter().copied().step_by(2).collect())
            }
            // What a variable holds stands for the variable.
            Op::Load => Some(vec![inst.arg(0)])
                .filter(|it| self.program.code.def_of(it[0], Op::Variable).is_some()),
            Op::Variable => match self.program.symbols.built_in(inst.id) {
                Some(built_in) => matches!(
                    built_in,
                    WorkgroupId
                        | WorkgroupSize
                        | EnqueuedWorkgroupSize
                        | NumWorkgroups
                        | GlobalSize
                        | GlobalOffset
                        | WorkDim
                )
                .then(Vec::new),
                None => self.variables.get(&inst.id).cloned(),
            },
            _ if (Op::VectorExtractDynamic..=Op::CopyObject).contains(&inst.op)
                || (Op::ConvertFToU..=Op::FConvert).contains(&inst.op)
                || (Op::SNegate..=Op::BitCount).contains(&inst.op) =>
            {
                Some(ids(self.program.code, inst))
            }
            _ => None,
        }
    }
}

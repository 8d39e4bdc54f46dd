//! Finds which checks can be proved: for every launch, or by the host for one launch.
//!
//! [`nodes`] describes the values that each integer can have, and [`facts`] what the branches on the
//! way say of them. Whether a claim is left to the host is decided by trying a few small launches. That
//! choice affects only speed, since the host works each claim out again for the real launch.

mod facts;
mod nodes;

use std::collections::{HashMap, HashSet};

use ocl_dyn_checks::{Argument, Claim, Launch, Launches, Operation, Proof, Status, Verdict};
use spirv::{Decoration, Op};

use self::nodes::Nodes;
use super::address::Addressed;
use crate::analysis::Program;
use crate::read::{Flow, Id, Inst, ids};

/// The global size, the local size and the value of each argument in a launch that is tried.
type Trial = ([u64; 3], [u64; 3], u64);

const TRIALS: [Trial; 3] =
    [([32, 32, 1], [8, 8, 1], 32), ([32, 1, 1], [16, 1, 1], 2), ([8, 8, 8], [4, 4, 4], 8)];
/// For the claims that no work-item gets to in those.
const SPARE_TRIALS: [Trial; 2] = [([64, 64, 4], [16, 16, 1], 1), ([256, 256, 4], [16, 16, 1], 256)];
/// The size of their memory, which is less than an index of 32 bits can reach.
const TRIAL_BYTES: u64 = 1 << 26;
/// How many of a loop's counters are tried as the one that ends it.
const MOST_COUNTERS: usize = 8;

/// What a claim is made for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    /// The access at a site stays inside its object.
    Inside(usize),
    Aligned(usize),
    /// The loop that starts at a label ends.
    Ends(Id),
    /// An instruction does not overflow, as its module promises.
    Exact(Id),
}

pub(super) struct Ranges {
    statuses: HashMap<Subject, Status>,
    /// The claims that are left to the host, and what they read of a launch.
    pub proof: Proof,
    pub arguments: Vec<Argument>,
}

impl Ranges {
    /// `parents` are the nearest dominators, and `group` is the size that the kernel requires.
    pub fn new(
        program: Program<'_>,
        function: Inst<'_>,
        flow: &Flow<'_>,
        parents: &[usize],
        kernel: &Addressed,
        group: Option<[u32; 3]>,
    ) -> Self {
        let mut nodes = Nodes::new(program, function, flow, kernel);
        let claims = nodes.claims(parents);
        let (subjects, claims): (Vec<_>, _) = claims.into_iter().unzip();
        let (proof, arguments) = pruned(Proof { nodes: nodes.list, claims }, &nodes.arguments);
        let found = statuses(&proof, &arguments, group);

        // Overflow matters to the speed of an index alone, and one claim is enough for a loop.
        let is_left = |at: usize| found[at] == Status::ProvedAtLaunch;
        let proved_at_launch = (0..found.len()).filter(|&at| is_left(at)).map(|at| subjects[at]);
        let indices = indices(program, kernel, &proved_at_launch.collect());
        let (mut statuses, mut claims) = (HashMap::new(), Vec::new());
        let mut order: Vec<_> = (0..found.len()).collect();
        order.sort_by_key(|&at| found[at]);
        for at in order {
            let is_idle = matches!(subjects[at], Subject::Exact(id) if !indices.contains(&id));
            if !(statuses.contains_key(&subjects[at]) || (is_idle && is_left(at))) {
                statuses.insert(subjects[at], found[at]);
                claims.extend(is_left(at).then_some(proof.claims[at]));
            }
        }
        let (proof, arguments) = pruned(Proof { claims, ..proof }, &arguments);
        Self { statuses, proof, arguments }
    }

    pub fn status(&self, subject: Subject) -> Status {
        self.statuses.get(&subject).copied().unwrap_or(Status::Checked)
    }
}

/// When each claim of `proof` is to be proved.
fn statuses(proof: &Proof, arguments: &[Argument], group: Option<[u32; 3]>) -> Vec<Status> {
    let trial = |&(global, local, value): &Trial| {
        let (global, local) = match group.map(|group| group.map(u64::from)) {
            Some(group) => (group.map(|size| 2 * size), group),
            None => (global, local),
        };
        let values = arguments.iter().map(|it| if it.bytes == 0 { TRIAL_BYTES } else { value });
        let launch =
            Launch { global, local: Some(local), arguments: values.collect(), ..Launch::default() };
        proof.verdicts(Some(&Launches::from(&launch)))
    };
    let (trials, spares) = (TRIALS.each_ref().map(trial), SPARE_TRIALS.each_ref().map(trial));
    let status = |(at, always): (usize, Verdict)| {
        let is_reached = trials.iter().any(|it| it[at] != Verdict::Unreached);
        let tried = if is_reached { &trials[..] } else { &spares };
        match tried.iter().any(|it| it[at] == Verdict::Holds) {
            _ if always != Verdict::Unknown => Status::Proved,
            true => Status::ProvedAtLaunch,
            false => Status::Checked,
        }
    };
    proof.verdicts(None).into_iter().enumerate().map(status).collect()
}

/// The values that the offsets of the sites among `subjects` are made from.
fn indices(program: Program<'_>, kernel: &Addressed, subjects: &HashSet<Subject>) -> HashSet<Id> {
    let checks = kernel.accesses.values().flat_map(|access| &access.checks);
    let chosen = checks.filter(|check| subjects.contains(&Subject::Inside(check.site)));
    let (mut pending, mut found): (Vec<_>, _) =
        (chosen.map(|it| it.offset).collect(), HashSet::new());
    while let Some(id) = pending.pop() {
        if let Some(inst) = program.code.def(id).filter(|it| it.op != Op::Load && found.insert(id))
        {
            pending.extend(ids(program.code, inst));
        }
    }
    found
}

/// `proof` with each claim once, and with only the nodes and the `arguments` that they need.
fn pruned(mut proof: Proof, arguments: &[Argument]) -> (Proof, Vec<Argument>) {
    let mut is_used = vec![false; proof.nodes.len()];
    let mut pending: Vec<_> = proof.claims.iter_mut().flat_map(|it| it.nodes().to_vec()).collect();
    while let Some(at) = pending.pop() {
        let node = proof.nodes[at as usize];
        if !std::mem::replace(&mut is_used[at as usize], true) {
            pending.extend(&node.inputs[..node.arity()]);
        }
    }
    let count =
        |next: &mut u32, &is_used: &bool| Some(std::mem::replace(next, *next + u32::from(is_used)));
    let places: Vec<_> = is_used.iter().scan(0, count).collect();
    let (mut nodes, mut used) = (Vec::new(), Vec::new());
    for (mut node, _) in proof.nodes.into_iter().zip(is_used).filter(|it| it.1) {
        let arity = node.arity();
        node.inputs[..arity].iter_mut().for_each(|input| *input = places[*input as usize]);
        if node.operation == Operation::Argument {
            used.push(arguments[node.inputs[0] as usize]);
            node.inputs[0] = used.len() as u32 - 1;
        }
        nodes.push(node);
    }
    proof.claims.iter_mut().flat_map(Claim::nodes).for_each(|node| *node = places[*node as usize]);
    (Proof { nodes, claims: proof.claims }, used)
}

impl Nodes<'_> {
    /// Describes each block in turn, and returns what is to be proved.
    fn claims(&mut self, parents: &[usize]) -> Vec<(Subject, Claim)> {
        let (Program { code, model, .. }, flow, kernel) = (self.program, self.flow, self.kernel);
        let (mut claims, mut loops) = (Vec::new(), Vec::new());
        for (rank, block) in flow.blocks.iter().enumerate() {
            let known = self.enter(rank, parents[rank]);
            for inst in block.body(code) {
                let node = self.define(inst, rank);
                let operation = node.map(|node| self.list[node as usize].operation);
                loops.extend(
                    node.filter(|_| inst.op == Op::Phi && self.is_head(rank))
                        .map(|it| (inst, rank, it)),
                );
                if let Some(Operation::Add | Operation::Subtract | Operation::Multiply) = operation
                    && matches!(inst.op, Op::IAdd | Op::ISub | Op::IMul)
                    && model.decorations.has(inst.id, Decoration::NoSignedWrap)
                {
                    claims.extend(node.map(|node| (Subject::Exact(inst.id), Claim::Exact([node]))));
                }
                for check in kernel.accesses.get(&inst.id).into_iter().flat_map(|it| &it.checks) {
                    let [offset, bytes, size, aligned] =
                        [check.offset, check.bytes, check.size, check.aligned]
                            .map(|id| self.at(id, known));
                    let align = kernel.checks.sites[check.site].align;
                    let align = self.constant(align, model.address_bits as u8);
                    claims
                        .push((Subject::Inside(check.site), Claim::Inside([offset, bytes, size])));
                    claims.push((Subject::Aligned(check.site), Claim::Aligned([aligned, align])));
                }
            }
        }
        for counters in loops.chunk_by(|a, b| a.1 == b.1) {
            let mut advances = Vec::new();
            for &(phi, rank, node) in counters {
                advances.extend(self.close_loop(phi, rank, node));
            }
            let subject = Subject::Ends(flow.blocks[counters[0].1].label.id);
            claims.extend(advances.into_iter().take(MOST_COUNTERS).map(|claim| (subject, claim)));
        }
        claims
    }
}

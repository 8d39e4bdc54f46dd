//! A function's blocks and branches, and the check that values are defined before they are used.

use spirv::Op;

use super::code::{Code, Id, Inst};
use super::grammar::visit_ids;
use super::structure::is_terminator;
use crate::Result;

pub(crate) struct Block<'a> {
    pub label: Inst<'a>,
    pub terminator: Inst<'a>,
}

impl<'a> Block<'a> {
    /// The instructions between the label and the terminator.
    pub fn body(&self, code: &'a Code) -> impl Iterator<Item = Inst<'a>> + use<'a> {
        let end = self.terminator.at;
        code.starting_at(self.label.end).take_while(move |inst| inst.at < end)
    }

    pub fn successors(&self, code: &Code) -> Vec<Id> {
        let last = self.terminator;
        match last.op {
            Op::Branch => vec![last.arg(0)],
            Op::BranchConditional => vec![last.arg(1), last.arg(2)],
            Op::Switch => {
                let step = code.case_words(last.arg(0)) + 1;
                last.args_from(1).iter().step_by(step).copied().collect()
            }
            _ => Vec::new(),
        }
    }
}

/// The blocks that can be reached, in reverse postorder: each after those that dominate it.
pub(crate) struct Flow<'a> {
    pub blocks: Vec<Block<'a>>,
    /// Each block's label and its place in `blocks`, sorted.
    ranks: Vec<(Id, usize)>,
}

impl<'a> Flow<'a> {
    pub fn new(code: &'a Code, function: Inst<'a>) -> Self {
        let mut ends = code.body(function).filter(|it| it.op == Op::Label || is_terminator(it.op));
        let mut all =
            std::iter::from_fn(|| Some(Block { label: ends.next()?, terminator: ends.next()? }));
        let enter = |block: Block<'a>| (block.successors(code), block);
        let mut path: Vec<_> = all.next().map(enter).into_iter().collect();
        let mut unseen: Vec<_> = all.map(|block| (block.label.id, Some(block))).collect();
        unseen.sort_unstable_by_key(|&(label, _)| label);
        let mut blocks = Vec::new();
        while let Some((successors, _)) = path.last_mut() {
            match successors.pop() {
                Some(next) => {
                    let place = unseen.binary_search_by_key(&next, |&(label, _)| label);
                    path.extend(place.ok().and_then(|place| unseen[place].1.take()).map(enter));
                }
                None => blocks.extend(path.pop().map(|(_, block)| block)),
            }
        }
        blocks.reverse();
        let mut ranks: Vec<_> = blocks.iter().map(|block| block.label.id).zip(0..).collect();
        ranks.sort_unstable();
        Self { blocks, ranks }
    }

    /// For each block, the places of those that lead to it, in order.
    pub fn predecessors(&self, code: &Code) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for (rank, block) in self.blocks.iter().enumerate() {
            for next in block.successors(code).into_iter().filter_map(|label| self.rank(label)) {
                if predecessors[next].last() != Some(&rank) {
                    predecessors[next].push(rank);
                }
            }
        }
        predecessors
    }

    /// The place of a label in `blocks`.
    pub fn rank(&self, label: Id) -> Option<usize> {
        Some(self.ranks[self.ranks.binary_search_by_key(&label, |&(label, _)| label).ok()?].1)
    }
}

/// The nearest dominator of each node of a graph that is in reverse postorder.
///
/// The search is that of Cooper, Harvey and Kennedy. A contrived graph makes it quadratic, so it
/// gives up after linear work.
pub(crate) fn dominators(predecessors: &[Vec<usize>]) -> Option<Vec<usize>> {
    let count = predecessors.len();
    let mut steps = 64 * predecessors.iter().map(Vec::len).sum::<usize>();
    let mut parents = vec![usize::MAX; count];
    parents[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for block in 1..count {
            steps = steps.checked_sub(predecessors[block].len())?;
            let mut known =
                predecessors[block].iter().rev().filter(|&&it| parents[it] != usize::MAX);
            let mut common = *known.next()?;
            for mut other in known.copied() {
                while other != common {
                    steps = steps.checked_sub(1)?;
                    (common, other) = (common.min(other), parents[common.max(other)]);
                }
            }
            changed |= std::mem::replace(&mut parents[block], common) != common;
        }
    }
    Some(parents)
}

/// The dominator tree, as the range of preorder numbers below each block.
fn dominated(predecessors: &[Vec<usize>]) -> Option<Vec<(usize, usize)>> {
    let (count, parents) = (predecessors.len(), dominators(predecessors)?);
    let mut sizes = vec![1; count];
    (1..count).rev().for_each(|block| sizes[parents[block]] += sizes[block]);
    let mut ranges = vec![(0, 1); count];
    for block in 1..count {
        let start = ranges[parents[block]].1;
        ranges[parents[block]].1 += sizes[block];
        ranges[block] = (start, start + 1);
    }
    Some(ranges)
}

pub(super) fn check(code: &Code) -> Result<()> {
    code.functions().try_for_each(|function| check_function(code, function))
}

fn check_function(code: &Code, function: Inst<'_>) -> Result<()> {
    let flow = Flow::new(code, function);
    let Some(entry) = flow.blocks.first() else { return Ok(()) };
    let predecessors = flow.predecessors(code);
    if let Some(&rank) = predecessors[0].first() {
        return Err(flow.blocks[rank].terminator.invalid("leads to the function's first block"));
    }
    flow.blocks.iter().try_for_each(|block| check_cases(code, block.terminator))?;
    let ranges = dominated(&predecessors);
    let mut by_position: Vec<_> = (0..flow.blocks.len()).collect();
    by_position.sort_unstable_by_key(|&rank| flow.blocks[rank].label.at);

    // Whether `id` has its value at the word `at`, which is in the block `user`.
    let is_ready = |id, user: usize, at| {
        let is_local = |def: &Inst<'_>| def.at > entry.label.at && def.ty != 0;
        let def = code.def(id).filter(is_local).filter(|def| def.op != Op::Function);
        let Some(def) = def else { return true };
        let own = &flow.blocks[user];
        if (own.label.at..own.terminator.at).contains(&def.at) {
            return def.at < at;
        }
        let place = by_position.partition_point(|&rank| flow.blocks[rank].label.at < def.at);
        let home = by_position[place - 1];
        def.at < flow.blocks[home].terminator.at
            && match &ranges {
                Some(ranges) => (ranges[home].0..ranges[home].1).contains(&ranges[user].0),
                None => home < user,
            }
    };
    for (rank, block) in flow.blocks.iter().enumerate() {
        let mut phis_are_over = false;
        for inst in block.body(code).chain([block.terminator]) {
            let early = "uses a value that is not defined on every path to it";
            if inst.op != Op::Phi {
                // llvm-spirv puts its merge instructions anywhere.
                let is_hint = matches!(inst.op, Op::LoopMerge | Op::SelectionMerge);
                phis_are_over |=
                    !is_hint && !matches!(inst.op, Op::Line | Op::NoLine | Op::ExtInst);
                let ready = |index| is_ready(inst.args[index], rank, inst.at);
                visit_ids(code, inst, &mut |index| inst.ensure(ready(index), early))?;
                continue;
            }
            inst.ensure(!phis_are_over, "is not at the start of its block")?;
            let mut parents = Vec::new();
            for pair in inst.args.chunks_exact(2) {
                let Some(parent) = flow.rank(pair[1]) else { continue };
                inst.ensure(is_ready(pair[0], parent, usize::MAX), early)?;
                parents.push(parent);
            }
            parents.sort_unstable();
            parents.dedup();
            inst.ensure(parents == predecessors[rank], "does not list the blocks that lead to it")?;
        }
    }
    Ok(())
}

fn check_cases(code: &Code, inst: Inst<'_>) -> Result<()> {
    if inst.op != Op::Switch {
        return Ok(());
    }
    let words = code.case_words(inst.arg(0));
    let mut cases: Vec<_> =
        inst.args_from(2).chunks_exact(words + 1).map(|it| &it[..words]).collect();
    cases.sort_unstable();
    inst.ensure(cases.windows(2).all(|pair| pair[0] != pair[1]), "has the same case twice")
}

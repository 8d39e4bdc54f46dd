//! Where the values of a part meet: at the iterated dominance frontier of its stores.

use super::parts::Parts;
use crate::read::{Code, Flow};

/// For each block, the parts that need a phi there. `None` if that is more than linear work.
pub(super) fn place(
    code: &Code,
    flow: &Flow<'_>,
    parts: &Parts,
    predecessors: &[Vec<usize>],
    parents: &[usize],
) -> Option<Vec<Vec<usize>>> {
    let count = flow.blocks.len();
    let words = flow.blocks.iter().map(|block| block.terminator.end - block.label.at);
    let mut steps = 16 * words.sum::<usize>();
    let mut frontiers = vec![Vec::new(); count];
    for (block, from) in predecessors.iter().enumerate().filter(|(_, from)| from.len() > 1) {
        for mut above in from.iter().copied() {
            while above != parents[block] && frontiers[above].last() != Some(&block) {
                steps = steps.checked_sub(1)?;
                frontiers[above].push(block);
                above = parents[above];
            }
        }
    }

    // A part that is always stored earlier in the block that loads it needs no phi.
    let mut stores = vec![Vec::new(); parts.types.len()];
    let mut is_carried = vec![false; parts.types.len()];
    for (rank, block) in flow.blocks.iter().enumerate() {
        for inst in block.body(code) {
            if let Some(part) = parts.loaded(inst) {
                is_carried[part] |= stores[part].last() != Some(&rank);
            }
            parts.stored(inst).for_each(|(part, _)| stores[part].push(rank));
        }
    }
    let mut phis = vec![Vec::new(); count];
    for (part, mut pending) in stores.into_iter().enumerate().filter(|it| is_carried[it.0]) {
        pending.dedup();
        while let Some(block) = pending.pop() {
            steps = steps.checked_sub(frontiers[block].len())?;
            for &next in &frontiers[block] {
                if phis[next].last() != Some(&part) {
                    steps = steps.checked_sub(predecessors[next].len())?;
                    phis[next].push(part);
                    pending.push(next);
                }
            }
        }
    }
    Some(phis)
}

//! A function's loops, and the detours that give each a single entrance.
//!
//! When work-items enter a loop at different blocks, NVIDIA's assembler may still keep its counter
//! in a register that they share. So a branch into the middle of a loop notes its target and goes
//! to the loop's first block, which sends it on. Blocks are named by their rank in
//! [`Flow`](crate::read::Flow).

use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(super) struct Loops {
    /// The blocks that start a loop.
    heads: BTreeSet<usize>,
    /// For a block, the first block of the innermost loop around it that it does not start.
    parents: BTreeMap<usize, usize>,
    /// For a branch from one block to another, the first block of the outermost loop it enters.
    first_stops: BTreeMap<(usize, usize), usize>,
    /// For a loop's first block and a target in the loop, the target or an inner loop around it.
    next_stops: BTreeMap<(usize, usize), usize>,
}

impl Loops {
    /// Finds the loops from the inside out, as Havlak does. A contrived graph has quadratically many
    /// detours, and gets none.
    pub fn new(predecessors: &[Vec<usize>]) -> Self {
        let mut loops = Self::default();
        let mut steps = 64 * predecessors.iter().map(Vec::len).sum::<usize>();
        // For each block, a loop around it or else itself.
        let mut owners: Vec<_> = (0..predecessors.len()).collect();
        let mut side_entrances = BTreeMap::<usize, Vec<(usize, usize)>>::new();
        for head in (0..predecessors.len()).rev() {
            let mut inside: Vec<_> =
                predecessors[head].iter().copied().filter(|&from| from > head).collect();
            if predecessors[head].last().is_some_and(|&from| from >= head) {
                loops.heads.insert(head);
            }
            while let Some(block) = inside.pop() {
                let part = outermost(&mut owners, block);
                if part == head {
                    continue;
                }
                owners[part] = head;
                loops.parents.insert(part, head);
                let own = predecessors[part].iter().map(|&from| (from, part));
                for (from, to) in own.chain(side_entrances.remove(&part).unwrap_or_default()) {
                    let Some(rest) = steps.checked_sub(1) else { return Self::default() };
                    steps = rest;
                    if from >= head {
                        inside.push(from);
                    } else {
                        side_entrances.entry(head).or_default().push((from, to));
                        loops.first_stops.insert((from, to), head);
                        loops.next_stops.insert((head, to), part);
                    }
                }
            }
        }
        loops
    }

    /// Whether a loop around the block `from` may end before the block `to`.
    pub fn leaves(&self, from: usize, to: usize) -> bool {
        let parent = |block: &usize| self.parents.get(block).copied();
        let Some(head) = self.heads.get(&from).copied().or(parent(&from)) else { return false };
        !std::iter::successors(Some(to), parent).take(16).any(|block| block == head)
    }

    pub fn drop_detours(&mut self) {
        self.first_stops.clear();
        self.next_stops.clear();
    }

    /// The blocks at which the loops with detours are entered.
    pub fn entrances(&self) -> impl Iterator<Item = usize> {
        let pairs = self.next_stops.keys().flat_map(|&(head, to)| [head, to]);
        pairs.collect::<BTreeSet<_>>().into_iter()
    }

    /// Where a branch must go first, unless it can go straight to its target.
    pub fn first_stop(&self, from: usize, to: usize) -> Option<usize> {
        self.first_stops.get(&(from, to)).copied()
    }

    /// The targets whose branches stop at `head`, each with the block that they go to next.
    pub fn through(&self, head: usize) -> impl Iterator<Item = (usize, usize)> {
        self.next_stops.range((head, 0)..(head + 1, 0)).map(|(&(_, to), &next)| (to, next))
    }
}

/// The first block of the largest loop so far around `block`.
fn outermost(owners: &mut [usize], mut block: usize) -> usize {
    while owners[block] != block {
        owners[block] = owners[owners[block]];
        block = owners[block];
    }
    block
}

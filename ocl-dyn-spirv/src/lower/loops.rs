//! Gives loops a single entrance.
//!
//! When work-items enter a loop at different blocks, NVIDIA's assembler may still keep its counter
//! in a register that they share. So a branch into the middle of a loop notes its target and goes
//! to the loop's first block, which sends it on. Blocks are named by their rank in
//! [`Flow`](crate::read::Flow).

use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(super) struct Detours {
    /// For a branch from one block to another, the first block of the outermost loop it enters.
    first_stops: BTreeMap<(usize, usize), usize>,
    /// For a loop's first block and a target in the loop, the target or an inner loop around it.
    next_stops: BTreeMap<(usize, usize), usize>,
}

impl Detours {
    /// Finds the loops from the inside out, as Havlak does. A contrived graph has quadratically many
    /// detours, and gets none.
    pub fn new(predecessors: &[Vec<usize>]) -> Self {
        let mut detours = Self::default();
        let mut steps = 64 * predecessors.iter().map(Vec::len).sum::<usize>();
        // For each block, a loop around it or else itself.
        let mut owners: Vec<_> = (0..predecessors.len()).collect();
        let mut side_entrances = BTreeMap::<usize, Vec<(usize, usize)>>::new();
        for head in (0..predecessors.len()).rev() {
            let mut inside: Vec<_> =
                predecessors[head].iter().copied().filter(|&from| from > head).collect();
            while let Some(block) = inside.pop() {
                let part = outermost(&mut owners, block);
                if part == head {
                    continue;
                }
                owners[part] = head;
                let own = predecessors[part].iter().map(|&from| (from, part));
                for (from, to) in own.chain(side_entrances.remove(&part).unwrap_or_default()) {
                    let Some(rest) = steps.checked_sub(1) else { return Self::default() };
                    steps = rest;
                    if from >= head {
                        inside.push(from);
                    } else {
                        side_entrances.entry(head).or_default().push((from, to));
                        detours.first_stops.insert((from, to), head);
                        detours.next_stops.insert((head, to), part);
                    }
                }
            }
        }
        detours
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

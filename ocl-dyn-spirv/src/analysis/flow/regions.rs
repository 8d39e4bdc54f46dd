//! The stretches of a function between its barriers.
//!
//! A driver for a CPU runs each stretch in a loop over the work-items. PoCL asks only the first
//! work-item where the stretch ends, and copies the code after a barrier for each branch that leads
//! to it. So it drops the other work-items' paths, unless they meet again before the group makes
//! its next choice. A function in which they do is *regular*.

use std::collections::{HashMap, HashSet};

use super::waits::Wait;
use super::{Graph, Loops, Node};

/// In a set of barriers, the function's end. The other bits are shared out among the barriers.
const END: u64 = 1 << 63;

/// For each node, the barriers that can be the next one.
fn next_barriers(graph: &Graph) -> Vec<u64> {
    let predecessors = graph.predecessors();
    let (mut sets, mut changed) = (vec![0; graph.nodes.len()], Vec::new());
    for (node, kind) in graph.nodes.iter().enumerate() {
        if matches!(kind, Node::Wait { .. } | Node::End) {
            sets[node] = if *kind == Node::End { END } else { 1 << (changed.len() % 63) };
            changed.push(node);
        }
    }
    while let Some(node) = changed.pop() {
        for &from in &predecessors[node] {
            let stops = matches!(graph.nodes[from],
                Node::Wait { kind, .. } if kind != Wait::Call { may_skip: true });
            if !stops && sets[node] & !sets[from] != 0 {
                sets[from] |= sets[node];
                changed.push(from);
            }
        }
    }
    sets
}

pub(super) fn may_skip_barriers(graph: &Graph) -> bool {
    next_barriers(graph)[0] & END != 0
}

/// A region is a part of the graph with no barrier, which is entered only at its first node.
pub(super) struct Regions {
    /// The first node of each node's region. A node that is a stop has a region to itself.
    pub firsts: Vec<usize>,
    is_stop: Vec<bool>,
    /// The heads of the loops that have a barrier.
    pub waiting_loops: HashSet<usize>,
}

impl Regions {
    pub fn between_barriers(graph: &Graph, loops: &Loops) -> Self {
        let is_stop = |node| graph.is_wait(node) || graph.nodes[node] == Node::End;
        Self::new(graph, loops, (0..graph.nodes.len()).map(is_stop).collect())
    }

    /// Also stops at the group's decisions: the branches whose ways lead to different barriers. All
    /// work-items must reach the same barrier, so they all go the same way.
    pub fn between_decisions(graph: &Graph, loops: &Loops) -> Self {
        let sets = next_barriers(graph);
        let decides = |node| {
            let targets = graph.targets(node);
            let add = |all: u64, &to: &usize| {
                (sets[to] != 0 && all & sets[to] == 0).then_some(all | sets[to])
            };
            targets.len() > 1 && targets.iter().try_fold(0, add).is_some()
        };
        let is_stop = |node| graph.is_wait(node) || decides(node);
        Self::new(graph, loops, (0..graph.nodes.len()).map(is_stop).collect())
    }

    fn new(graph: &Graph, loops: &Loops, is_stop: Vec<bool>) -> Self {
        let waits = (0..graph.nodes.len()).filter(|&node| graph.is_wait(node));
        let waiting_loops = waits.flat_map(|node| loops.around(node)).collect();
        let mut regions = Self { firsts: Vec::new(), is_stop, waiting_loops };
        for (node, predecessors) in graph.predecessors().iter().enumerate() {
            let earlier = predecessors.iter().filter(|&&from| from < node);
            let mut firsts = earlier.map(|&from| regions.firsts[from]);
            let shared = firsts.next().filter(|&first| {
                firsts.all(|other| other == first)
                    && !(regions.is_stop[first] || regions.is_stop[node])
                    && regions.level(loops, first) == regions.level(loops, node)
            });
            regions.firsts.push(shared.unwrap_or(node));
        }
        regions
    }

    /// The innermost loop around `node` that has a barrier.
    pub fn level(&self, loops: &Loops, node: usize) -> Option<usize> {
        loops.around(node).find(|head| self.waiting_loops.contains(head))
    }

    /// Whether a branch ends its region.
    pub fn is_exit(&self, from: usize, to: usize) -> bool {
        self.firsts[from] != self.firsts[to] || self.waiting_loops.contains(&to)
    }

    /// Whether each region has one place to go.
    pub fn are_regular(&self, graph: &Graph) -> bool {
        let mut goals = HashMap::new();
        (0..graph.nodes.len()).filter(|&from| !self.is_stop[from]).all(|from| {
            let mut exits = graph.successors[from].iter().filter(|&&to| self.is_exit(from, to));
            exits.all(|&to| *goals.entry(self.firsts[from]).or_insert(to) == to)
        })
    }

    /// Ends with a barrier each regular region in which work-items may part. Without it, the
    /// driver's optimiser could merge their branches with the group's next decision.
    pub fn fence_off(&self, graph: &Graph) -> Graph {
        let mut has_branches = vec![false; graph.nodes.len()];
        for (node, successors) in graph.successors.iter().enumerate() {
            match graph.nodes[node] {
                Node::Wait { kind: Wait::Call { .. }, .. } => has_branches[successors[0]] = true,
                _ if self.is_stop[node] => {}
                _ => has_branches[self.firsts[node]] |= successors.len() > 1,
            }
        }
        let (mut fenced, mut barriers) = (graph.clone(), HashMap::new());
        for (from, &first) in self.firsts.iter().enumerate() {
            for (index, &to) in graph.successors[from].iter().enumerate() {
                let is_barrier = matches!(graph.nodes[to], Node::Wait { kind: Wait::Barrier, .. });
                if has_branches[first]
                    && !self.is_stop[from]
                    && self.is_exit(from, to)
                    && !is_barrier
                {
                    let add = || fenced.add(Node::Barrier, [to]);
                    let barrier = *barriers.entry(first).or_insert_with(add);
                    fenced.successors[from][index] = barrier;
                }
            }
        }
        fenced.sorted(0)
    }
}

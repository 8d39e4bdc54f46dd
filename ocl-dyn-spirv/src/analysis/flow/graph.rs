//! A function's control flow, in a form that can be rearranged.

use super::waits::Wait;
use crate::read::{Code, Flow, Inst};

/// A variable that remembers where a work-item is going.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Selector {
    /// The block of a loop that it enters, or 0.
    Entrance,
    /// The region that it runs next.
    Region,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Node {
    /// The instructions of a block from the word `start` to the word `end`. If the terminator is at
    /// `end`, the successors are its targets, in its order.
    Code {
        block: usize,
        start: usize,
        end: usize,
    },
    /// The instruction at the word `at`. In lockstep it counts only for those in `region`.
    Wait {
        at: usize,
        kind: Wait,
        region: Option<usize>,
    },
    Set(Selector, usize),
    /// Goes to the first successor if the selector has this value, and else to the second.
    Test(Selector, usize),
    /// All work-items go to the first successor if any of them runs this region next, or with `None`
    /// any region.
    Vote(Option<usize>),
    /// A barrier that the module does not have.
    Barrier,
    /// Does nothing.
    Join,
    /// The one return of a function that waits.
    End,
}

/// Nodes in reverse postorder, so that only the branches back to a loop's start lead to a lower
/// number.
#[derive(Clone, Default)]
pub(crate) struct Graph {
    pub nodes: Vec<Node>,
    pub successors: Vec<Vec<usize>>,
}

impl Graph {
    /// Makes a node of each block, and splits those that wait.
    pub(super) fn new(
        code: &Code,
        flow: &Flow<'_>,
        wait: impl Fn(Inst<'_>) -> Option<Wait>,
    ) -> Self {
        let mut graph = Self::default();
        let (mut firsts, mut lasts) = (Vec::new(), Vec::new());
        for (rank, block) in flow.blocks.iter().enumerate() {
            firsts.push(graph.nodes.len());
            let mut start = block.label.end;
            for (inst, kind) in block.body(code).filter_map(|inst| Some((inst, wait(inst)?))) {
                let next = graph.nodes.len() + 1;
                graph.add(Node::Code { block: rank, start, end: inst.at }, [next]);
                graph.add(Node::Wait { at: inst.at, kind, region: None }, [next + 1]);
                start = inst.end;
            }
            lasts.push(graph.add(Node::Code { block: rank, start, end: block.terminator.at }, []));
        }
        let end = graph.has_waits().then(|| graph.add(Node::End, []));
        for (block, last) in flow.blocks.iter().zip(lasts) {
            let ranks = block.successors(code).into_iter().filter_map(|label| flow.rank(label));
            let targets: Vec<_> = ranks.map(|rank| firsts[rank]).collect();
            graph.successors[last] = if targets.is_empty() { Vec::from_iter(end) } else { targets };
        }
        graph.sorted(0)
    }

    /// Adds a node. The graph is out of order until it is [`sorted`](Self::sorted).
    pub(super) fn add(&mut self, node: Node, successors: impl Into<Vec<usize>>) -> usize {
        self.nodes.push(node);
        self.successors.push(successors.into());
        self.nodes.len() - 1
    }

    /// The nodes that `entry` leads to, in order.
    pub(super) fn sorted(mut self, entry: usize) -> Self {
        let mut is_seen = vec![false; self.nodes.len()];
        is_seen[entry] = true;
        let (mut path, mut order) = (vec![(entry, self.successors[entry].iter())], Vec::new());
        while let Some((node, rest)) = path.last_mut() {
            match rest.next_back() {
                Some(&next) if std::mem::replace(&mut is_seen[next], true) => {}
                Some(&next) => path.push((next, self.successors[next].iter())),
                None => {
                    order.push(*node);
                    path.pop();
                }
            }
        }
        order.reverse();
        let mut places = vec![0; self.nodes.len()];
        order.iter().enumerate().for_each(|(place, &node)| places[node] = place);
        let mut sorted = Self::default();
        for node in order {
            let mut successors = std::mem::take(&mut self.successors[node]);
            successors.iter_mut().for_each(|next| *next = places[*next]);
            sorted.add(self.nodes[node], successors);
        }
        sorted
    }

    /// For each node, those that lead to it, in order and once each.
    pub(super) fn predecessors(&self) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); self.nodes.len()];
        for (node, successors) in self.successors.iter().enumerate() {
            for &next in successors {
                if predecessors[next].last() != Some(&node) {
                    predecessors[next].push(node);
                }
            }
        }
        predecessors
    }

    /// The successors of `node`, in order and once each.
    pub(super) fn targets(&self, node: usize) -> Vec<usize> {
        let mut targets = self.successors[node].clone();
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    pub(super) fn is_wait(&self, node: usize) -> bool {
        matches!(self.nodes[node], Node::Wait { .. })
    }

    /// Whether `node` waits, and is no call to a function that may skip its barriers.
    pub(super) fn always_waits(&self, node: usize) -> bool {
        matches!(self.nodes[node], Node::Wait { kind, .. } if kind != Wait::Call { may_skip: true })
    }

    pub fn has_waits(&self) -> bool {
        (0..self.nodes.len()).any(|node| self.is_wait(node))
    }

    pub fn uses(&self, selector: Selector) -> bool {
        self.nodes.iter().any(|node| matches!(*node, Node::Set(it, _) if it == selector))
    }
}

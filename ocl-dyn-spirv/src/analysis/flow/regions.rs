//! The stretches of a function between its barriers.
//!
//! A driver for a CPU runs each stretch in a loop over the work-items. PoCL asks only the first
//! work-item where the stretch ends, and copies the code after a barrier for each branch that leads
//! to it. So it drops the other work-items' paths, unless they meet again before the group makes
//! its next choice. A function in which they do is *regular*.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::waits::Wait;
use super::{Graph, Loops, Node, Trust};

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
            if !graph.always_waits(from) && sets[node] & !sets[from] != 0 {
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

pub(super) fn waiting_loops(graph: &Graph, loops: &Loops) -> HashSet<usize> {
    let waits = (0..graph.nodes.len()).filter(|&node| graph.is_wait(node));
    waits.flat_map(|node| loops.around(node)).collect()
}

/// A region is a part of the graph with no barrier, which is entered only at its first node.
pub(super) struct Regions {
    /// The first node of each node's region. A node that is a stop has a region to itself.
    pub firsts: Vec<usize>,
    pub is_stop: Vec<bool>,
    /// The heads of the loops that have a barrier.
    pub waiting_loops: HashSet<usize>,
}

impl Regions {
    pub fn between_barriers(graph: &Graph, loops: &Loops) -> Self {
        let is_stop = |node| graph.is_wait(node) || graph.nodes[node] == Node::End;
        Self::new(graph, loops, (0..graph.nodes.len()).map(is_stop).collect())
    }

    /// Also stops at the group's decisions: the branches whose ways lead to different barriers.
    ///
    /// All work-items must reach the same barrier, so they all go the same way where the ways have
    /// none in common. The other decisions are returned, and must be proved.
    pub fn between_decisions(graph: &Graph, loops: &Loops) -> (Self, Vec<usize>) {
        let (sets, mut doubtful) = (next_barriers(graph), Vec::new());
        let mut is_stop: Vec<_> = (0..graph.nodes.len()).map(|node| graph.is_wait(node)).collect();
        let waiting_loops = waiting_loops(graph, loops);
        for (node, is_stop) in is_stop.iter_mut().enumerate() {
            let ways: Vec<_> = graph.targets(node).iter().map(|&to| sets[to]).collect();
            let is_shared = loops.around(node).next().is_none_or(|it| waiting_loops.contains(&it));
            if is_shared && ways.windows(2).any(|pair| pair[0] != pair[1]) {
                *is_stop = true;
                let add = |all: u64, &way: &u64| (way != 0 && all & way == 0).then_some(all | way);
                doubtful.extend(ways.iter().try_fold(0, add).is_none().then_some(node));
            }
        }
        (Self::new(graph, loops, is_stop), doubtful)
    }

    fn new(graph: &Graph, loops: &Loops, is_stop: Vec<bool>) -> Self {
        let waiting_loops = waiting_loops(graph, loops);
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

    /// Where each region ends, by its first node.
    fn exits(&self, graph: &Graph) -> BTreeMap<usize, BTreeSet<usize>> {
        let mut exits = BTreeMap::<_, BTreeSet<_>>::new();
        for (from, &first) in self.firsts.iter().enumerate() {
            let targets = graph.successors[from].iter().filter(|&&to| self.is_exit(from, to));
            exits.entry(first).or_default().extend(targets);
        }
        exits
    }

    /// The places that the first irregular region ends in.
    pub fn parting(&self, graph: &Graph) -> Option<Vec<usize>> {
        let mut exits = self.exits(graph).into_iter();
        let (_, targets) =
            exits.find(|(first, targets)| !self.is_stop[*first] && targets.len() > 1)?;
        Some(targets.into_iter().collect())
    }

    /// Whether each decision ends the loop that it is in, or skips one. PoCL crashes on some
    /// regular functions that have others. Without `allows_breaks`, one decision ends each loop;
    /// with it, all that do must lead straight to one place.
    pub fn are_simple(&self, graph: &Graph, loops: &Loops, allows_breaks: bool) -> bool {
        let (exits, mut ended) = (self.exits(graph), HashMap::new());
        let predecessors = graph.predecessors();
        let destination = |start: usize| {
            let is_passed = |node: usize| !graph.is_wait(node) && predecessors[node].len() == 1;
            let next = |&node: &usize| match graph.successors[node][..] {
                [next] if is_passed(node) => Some(next),
                _ => None,
            };
            std::iter::successors(Some(start), next).last()
        };
        let is_loop = |node: &usize| self.waiting_loops.contains(node);
        let mut decisions = exits.iter().filter(|(_, targets)| targets.len() > 1);
        decisions.all(|(&node, targets)| {
            let starts_loop = |to: &usize| {
                let next = exits[to].first().filter(|_| !self.is_stop[*to]);
                [Some(to), next].into_iter().flatten().any(|head| is_loop(head) && *head > node)
            };
            targets.len() == 2
                && match targets
                    .iter()
                    .find_map(|&to| Some((loops.left(node, to)?, destination(to))))
                {
                    Some((head, to)) => {
                        loops.around(node).next() == Some(head)
                            && ended
                                .insert(head, to)
                                .is_none_or(|other| allows_breaks && other == to)
                    }
                    None => targets.iter().filter(|to| starts_loop(to)).count() == 1,
                }
        })
    }

    /// For each node, whether every work-item runs it once on its way through the region.
    pub fn run_by_all(&self, graph: &Graph, loops: &Loops) -> Vec<bool> {
        // For each region, the furthest node that a branch so far leads to.
        let mut furthest = vec![0; graph.nodes.len()];
        let nodes = self.firsts.iter().enumerate().map(|(node, &first)| {
            let is_passed = furthest[first] <= node;
            for &to in &graph.successors[node] {
                let to = if self.is_exit(node, to) { usize::MAX } else { to };
                furthest[first] = furthest[first].max(to);
            }
            is_passed && loops.around(node).next() == self.level(loops, node)
        });
        nodes.collect()
    }

    /// The region from which `node` is reached, if there is only one.
    fn only_way_to(&self, graph: &Graph, node: usize) -> Option<usize> {
        let mut firsts =
            graph.predecessors().swap_remove(node).into_iter().map(|it| self.firsts[it]);
        firsts.next().filter(|&first| firsts.all(|other| other == first))
    }

    /// Ends with a barrier each regular region in which work-items may part. Without it, the
    /// driver's optimiser could merge their branches with the group's next decision.
    pub fn fence_off(&self, graph: &Graph, loops: &Loops, trust: Trust) -> Graph {
        let mut has_branches = vec![false; graph.nodes.len()];
        for (node, successors) in graph.successors.iter().enumerate() {
            match graph.nodes[node] {
                Node::Wait { kind: Wait::Call { .. }, .. } => has_branches[successors[0]] = true,
                _ if self.is_stop[node] => {}
                _ => has_branches[self.firsts[node]] |= graph.targets(node).len() > 1,
            }
        }
        // A caller counts the rest of a call as having branches, so one way to the end needs none.
        let end = graph.nodes.iter().position(|&node| node == Node::End);
        if let Some(last) = end.and_then(|end| self.only_way_to(graph, end)) {
            has_branches[last] = false;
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
        // It could also give a work-item's loop and the group's loop around it one start.
        let own_loops = (0..graph.nodes.len())
            .filter(|&node| loops.is_head(node) && !self.waiting_loops.contains(&node));
        let firsts = own_loops.map(|node| self.firsts[node]);
        let mut heads: BTreeSet<_> =
            firsts.filter(|first| self.waiting_loops.contains(first)).collect();
        // PoCL 7.1 mixes up the values of a loop that begins with another loop around a barrier.
        let outer = self.waiting_loops.iter().filter_map(|&head| loops.around(head).nth(1));
        heads.extend(outer.filter(|_| trust != Trust::Regular));
        // Where the ways of a decision meet, it could let one of them skip the tests that follow.
        let predecessors = graph.predecessors();
        let is_meeting = |&node: &usize| {
            let mut ways = predecessors[node].iter().filter(|&&from| from < node);
            let first = ways.next().map(|&from| self.firsts[from]);
            ways.any(|&from| Some(self.firsts[from]) != first)
                && !(graph.is_wait(node) || self.waiting_loops.contains(&node))
        };
        // PoCL adds a barrier after a decision, which must not stand alone before a branch either.
        let is_way = |&node: &usize| {
            let is_decision = |&from: &usize| self.is_stop[from] && !graph.is_wait(from);
            has_branches[node] && predecessors[node].iter().any(is_decision) && !loops.is_head(node)
        };
        let nodes = (0..graph.nodes.len()).filter(|_| trust != Trust::Regular);
        heads.extend(nodes.filter(|node| is_meeting(node) || is_way(node)));
        let count = fenced.nodes.len();
        let tops: HashMap<_, _> =
            heads.into_iter().map(|head| (head, fenced.add(Node::Barrier, [head]))).collect();
        for to in fenced.successors[..count].iter_mut().flatten() {
            *to = tops.get(to).copied().unwrap_or(*to);
        }
        fenced.sorted(0)
    }
}

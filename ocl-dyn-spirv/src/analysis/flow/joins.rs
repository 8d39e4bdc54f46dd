//! Gives a region that ends in several places one place to go.
//!
//! An optimiser often lets the branch that skips a loop lead into the middle of what follows it.
//! All such branches then note their target and meet at a barrier, after which each goes on.

use std::collections::HashMap;

use super::regions::Regions;
use super::{Graph, Loops, Node, Selector::Region};

/// Joins the ways to `targets`, which are in order. `None` if a barrier or a loop lies between them.
pub(super) fn before(
    targets: &[usize],
    graph: &Graph,
    loops: &Loops,
    regions: &Regions,
) -> Option<Graph> {
    let is_target = |node: &usize| targets.binary_search(node).is_ok();
    let (&first, &last) = (targets.first()?, targets.last()?);
    let is_plain = |&node: &usize| {
        !regions.is_stop[node] && !loops.is_head(node) && loops.around(node).eq(loops.around(first))
    };
    if !targets.iter().all(is_plain) {
        return None;
    }
    let mut joined = graph.clone();
    let others = targets[..targets.len() - 1].iter().rev();
    let tests = others.fold(last, |rest, &to| joined.add(Node::Test(Region, to), [to, rest]));
    let barrier = joined.add(Node::Barrier, [tests]);
    for from in (0..graph.nodes.len()).filter(|&from| !is_target(&regions.firsts[from])) {
        let mut sets = HashMap::new();
        for (index, &to) in graph.successors[from].iter().enumerate().filter(|it| is_target(it.1)) {
            if from > first {
                return None;
            }
            let set =
                *sets.entry(to).or_insert_with(|| joined.add(Node::Set(Region, to), [barrier]));
            joined.successors[from][index] = set;
        }
    }
    Some(joined.sorted(0))
}

//! Work-items that go round a loop a different number of times between two barriers.
//!
//! An optimiser makes such loops when it gives a work-item's own loop and the group's loop around it
//! one start.

use super::regions::waiting_loops;
use super::{Graph, Loops, Node};

/// Parts the two loops again, where the branches back to their start tell them apart.
pub(super) fn split_heads(mut graph: Graph) -> Graph {
    let predecessors = graph.predecessors();
    let Some(loops) = Loops::nested(&predecessors) else { return graph };
    let heads = waiting_loops(&graph, &loops);
    // For each node, the last barrier or start of a loop with one that may come before it.
    let mut lasts = vec![0; predecessors.len()];
    for (node, from) in predecessors.iter().enumerate() {
        let earlier = from.iter().map(|&it| lasts[it]).max().unwrap_or(0);
        lasts[node] = if graph.is_wait(node) || heads.contains(&node) { node } else { earlier };
    }
    for (head, from) in predecessors.iter().enumerate() {
        let is_inner = |&it: &usize| it >= head && lasts[it] == head;
        if heads.contains(&head) && from.iter().any(is_inner) {
            let outer = graph.add(Node::Join, [head]);
            for &it in from.iter().filter(|it| !is_inner(it)) {
                graph.successors[it]
                    .iter_mut()
                    .filter(|to| **to == head)
                    .for_each(|to| *to = outer);
            }
        }
    }
    graph.sorted(0)
}

/// Whether two work-items could part, and reach one barrier in different rounds of a loop.
pub(super) fn may_differ(graph: &Graph, loops: &Loops) -> bool {
    let (heads, predecessors) = (waiting_loops(graph, loops), graph.predecessors());
    // For each node, the barriers that can be next in this round, and in a later one. Barriers may
    // share a bit, which errs on the safe side.
    let mut sets = vec![[0u128; 2]; graph.nodes.len()];
    let mut changed: Vec<_> = (0..sets.len()).filter(|&node| graph.is_wait(node)).collect();
    changed.iter().zip(0..).for_each(|(&node, index)| sets[node][0] = 1 << (index % 128));
    while let Some(node) = changed.pop() {
        let [now, later] = sets[node];
        for &from in predecessors[node].iter().filter(|&&from| !graph.is_wait(from)) {
            let ends_round = from >= node && heads.contains(&node);
            let [now, later] = if ends_round { [0, now | later] } else { [now, later] };
            let new = [sets[from][0] | now, sets[from][1] | later];
            if std::mem::replace(&mut sets[from], new) != new {
                changed.push(from);
            }
        }
    }
    sets.iter().any(|[now, later]| now & later != 0)
}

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

//! Gives each loop a single entrance.
//!
//! A branch into the middle of a loop notes its target and goes to the loop's start, which sends it
//! on. C has no other loop, and when work-items enter one at different blocks, NVIDIA's assembler
//! may still keep its counter in a register that they share.

use std::collections::HashMap;

use super::{Graph, Loops, Node, Selector::Entrance};

pub(super) fn one_for_each_loop(mut graph: Graph) -> Graph {
    let loops = Loops::new(&graph.predecessors()).unwrap_or_default();
    if loops.first_stops.is_empty() {
        return graph;
    }
    let count = graph.nodes.len();
    // The new start of each loop. Inner loops come later, so they are done first.
    let mut starts = HashMap::new();
    for (&(head, to), &next) in loops.next_stops.iter().rev() {
        let start = |node| starts.get(&node).copied().unwrap_or(node);
        let onward = match next == to {
            true => graph.add(Node::Set(Entrance, 0), [start(to)]),
            false => start(next),
        };
        let test = graph.add(Node::Test(Entrance, to), [onward, start(head)]);
        starts.insert(head, test);
    }
    for from in 0..count {
        let mut detours = HashMap::new();
        for index in 0..graph.successors[from].len() {
            let to = graph.successors[from][index];
            graph.successors[from][index] = match loops.first_stops.get(&(from, to)) {
                Some(head) => *(detours.entry(to))
                    .or_insert_with(|| graph.add(Node::Set(Entrance, to), [starts[head]])),
                None => starts.get(&to).copied().unwrap_or(to),
            };
        }
    }
    graph.sorted(0)
}

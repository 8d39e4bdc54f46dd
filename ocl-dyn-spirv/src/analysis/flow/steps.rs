//! Rearranges a function as one loop, each round of which takes the work-items to their next barrier.
//!
//! This is the slower form of [`lockstep`](super::lockstep). It holds however often each work-item
//! goes round the function's own loops on its way.

use std::collections::HashSet;

use spirv::Op;

use super::{Graph, Node, Selector::Region, entrances};
use crate::read::Code;

/// The selector's value for a work-item that has no more work in the function.
pub(crate) const DONE: usize = u32::MAX as usize;

/// `old` must call no function that waits.
pub(super) fn rearrange(code: &Code, old: &Graph) -> Graph {
    let mut new = old.clone();
    let end = new.add(Node::End, []);
    let (top, out) = (new.add(Node::Join, []), new.add(Node::Barrier, [end]));
    let mut row = new.add(Node::Vote(None), [top, out]);
    let mut barriers = HashSet::new();
    for (node, &kind) in old.nodes.iter().enumerate() {
        let Node::Wait { at, kind, .. } = kind else { continue };
        // One barrier serves for all that are like it.
        let barrier = code.at(at).filter(|inst| inst.op == Op::ControlBarrier);
        if barrier.is_none_or(|inst| barriers.insert(inst.args)) {
            let region = Some(old.successors[node][0]);
            row = new.add(Node::Wait { at, kind, region }, [row]);
        }
    }
    let row = new.add(Node::Barrier, [row]);

    let mut choice = new.add(Node::Test(Region, 0), [0, row]);
    for (node, kind) in old.nodes.iter().enumerate() {
        let next = match kind {
            Node::End => DONE,
            Node::Wait { .. } => old.successors[node][0],
            _ => continue,
        };
        (new.nodes[node], new.successors[node]) = (Node::Set(Region, next), vec![row]);
        if next != DONE {
            choice = new.add(Node::Test(Region, next), [next, choice]);
        }
    }
    let first = new.add(Node::Barrier, [choice]);
    new.successors[top] = vec![first];
    let entry = new.add(Node::Barrier, [top]);
    entrances::one_for_each_loop(new.sorted(entry))
}

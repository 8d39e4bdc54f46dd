//! Rearranges a function so that no barrier depends on a condition.
//!
//! The regions between barriers follow each other in a row, each behind a test of whether the
//! work-item runs it next. Every work-item reaches every barrier. A loop around a barrier has one way
//! out, which all work-items take together.

use std::collections::HashMap;

use super::regions::Regions;
use super::waits::Wait;
use super::{Graph, Loops, Node, Selector::Region};
use crate::read::dominators;

/// `old` must call no function that waits.
pub(super) fn rearrange(old: &Graph, loops: &Loops) -> Graph {
    let regions = Regions::between_barriers(old, loops);
    let mut rows = HashMap::<_, Vec<_>>::new();
    let mut members = vec![Vec::new(); old.nodes.len()];
    for (node, &first) in regions.firsts.iter().enumerate() {
        members[first].push(node);
        if regions.waiting_loops.contains(&node) {
            rows.entry(loops.around(node).nth(1)).or_default().push(Item::Loop(node));
        }
        let item = match old.nodes[node] {
            Node::Wait { at, kind, .. } => Item::Wait(node, at, kind),
            Node::End => continue,
            _ if node == first => Item::Region(node),
            _ => continue,
        };
        rows.entry(regions.level(loops, node)).or_default().push(item);
    }
    let predecessors = old.predecessors();
    let dominators = dominators(&predecessors);
    let mut builder =
        Builder { old, new: old.clone(), loops, regions, rows, members, predecessors, dominators };
    let end = builder.new.add(Node::End, []);
    // PoCL 7.1 mixes up the work-items' values if a region runs on across a call or a return.
    let last = builder.new.add(Node::Barrier, [end]);
    let first = builder.row(None, last, None);
    let entry = builder.new.add(Node::Barrier, [first]);
    builder.new.sorted(entry)
}

#[derive(Clone, Copy)]
enum Item {
    Region(usize),
    Wait(usize, usize, Wait),
    Loop(usize),
}

struct Builder<'a> {
    old: &'a Graph,
    new: Graph,
    loops: &'a Loops,
    regions: Regions,
    /// What is directly in each loop that waits, and in the function.
    rows: HashMap<Option<usize>, Vec<Item>>,
    /// The nodes of each region.
    members: Vec<Vec<usize>>,
    predecessors: Vec<Vec<usize>>,
    dominators: Option<Vec<usize>>,
}

impl Builder<'_> {
    /// The selector's value for a work-item on its way to `node`.
    fn region(&self, node: usize) -> usize {
        if self.old.is_wait(node) { self.old.successors[node][0] } else { node }
    }

    /// Links the items of `level` in a row that leads to `next`, and returns its start. `exit` is a
    /// barrier, and where those go who have no more work in the loop when they have passed it.
    fn row(
        &mut self,
        level: Option<usize>,
        mut next: usize,
        exit: Option<(usize, usize)>,
    ) -> usize {
        for item in self.rows.remove(&level).unwrap_or_default().into_iter().rev() {
            next = match item {
                Item::Region(first) => self.guarded(first, next),
                Item::Loop(head) => self.repeated(head, next),
                Item::Wait(node, at, kind) => {
                    let region = self.region(node);
                    if let Some((_, out)) = exit.filter(|&(barrier, _)| barrier == node) {
                        next = self.new.add(Node::Test(Region, region), [next, out]);
                    }
                    self.new.add(Node::Wait { at, kind, region: Some(region) }, [next])
                }
            };
        }
        next
    }

    fn guarded(&mut self, first: usize, next: usize) -> usize {
        for from in std::mem::take(&mut self.members[first]) {
            let mut exits = HashMap::new();
            for (index, &to) in self.old.successors[from].iter().enumerate() {
                if self.regions.is_exit(from, to) {
                    let set = Node::Set(Region, self.region(to));
                    let exit = *exits.entry(to).or_insert_with(|| self.new.add(set, [next]));
                    self.new.successors[from][index] = exit;
                }
            }
        }
        self.new.add(Node::Test(Region, first), [first, next])
    }

    fn repeated(&mut self, head: usize, next: usize) -> usize {
        // The barrier keeps an optimiser from merging the way out with the tests after it.
        let (top, out) = (self.new.add(Node::Join, []), self.new.add(Node::Barrier, [next]));
        let start = match self.barrier_of_every_round(head) {
            Some(barrier) => {
                // With several ways back, PoCL would send all work-items the way of the first.
                let back = self.new.add(Node::Barrier, [top]);
                self.row(Some(head), back, Some((barrier, out)))
            }
            None => {
                let vote = self.new.add(Node::Vote(Some(head)), [top, out]);
                self.row(Some(head), vote, None)
            }
        };
        self.new.successors[top] = vec![start];
        top
    }

    /// A barrier that each round of the loop passes. Either all work-items reach it or none does,
    /// so there they agree on whether the loop goes on.
    fn barrier_of_every_round(&self, head: usize) -> Option<usize> {
        let parents = self.dominators.as_ref()?;
        let mut last = *self.predecessors[head].last()?;
        for mut other in self.predecessors[head].iter().rev().copied().filter(|&it| it >= head) {
            while other != last {
                (last, other) = (last.min(other), parents[last.max(other)]);
            }
        }
        let passed =
            std::iter::successors(Some(last), |&node| (node != head).then(|| parents[node]));
        let is_own_barrier =
            |&node: &usize| self.old.is_wait(node) && self.loops.around(node).next() == Some(head);
        passed.filter(is_own_barrier).last()
    }
}

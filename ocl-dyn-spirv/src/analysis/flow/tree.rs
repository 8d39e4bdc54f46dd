//! Folds a graph into nested statements, along its dominator tree.
//!
//! A node that one branch leads to is written at that branch. One where several meet follows the
//! node that dominates it, or else the loop that they leave. A branch there falls through, breaks or
//! continues where it can, and is a `goto` otherwise.

use super::{Graph, Loops};
use crate::read::dominators;

/// Beyond this depth, branches are `goto`s. Clang takes 256 open brackets of all kinds.
const MAX_NESTING: usize = 64;

pub(crate) enum Statement {
    /// Where a node starts, or the loop that it heads.
    Label(usize),
    /// What a node does before it branches.
    Node(usize),
    /// The branch of a node that has two successors, or several: an arm for each.
    Branch(usize, Vec<(usize, Vec<Statement>)>),
    /// An endless loop, with its head.
    Loop(usize, Vec<Statement>),
    Break,
    Continue,
    Goto(usize),
}

pub(crate) struct Tree {
    pub statements: Vec<Statement>,
    /// For each node, whether a `goto` leads to it.
    pub has_label: Vec<bool>,
}

/// The nodes that are reached without a `goto`.
#[derive(Clone, Copy, Default)]
struct Reach {
    by_falling: Option<usize>,
    by_break: Option<usize>,
    by_continue: Option<usize>,
    depth: usize,
}

struct Builder<'a> {
    graph: &'a Graph,
    is_switch: &'a dyn Fn(usize) -> bool,
    loops: Loops,
    /// Whether each node is written at the one branch that leads to it.
    is_inline: Vec<bool>,
    /// The other nodes, by the node or the loop that they follow.
    after_node: Vec<Vec<usize>>,
    after_loop: Vec<Vec<usize>>,
    has_label: Vec<bool>,
}

impl Tree {
    /// `is_switch` tells the nodes whose arms a `break` would leave.
    pub fn new(graph: &Graph, is_switch: &dyn Fn(usize) -> bool) -> Self {
        let (count, predecessors) = (graph.nodes.len(), graph.predecessors());
        let mut builder = Builder {
            graph,
            is_switch,
            loops: Loops::default(),
            is_inline: vec![false; count],
            after_node: vec![Vec::new(); count],
            after_loop: vec![Vec::new(); count],
            has_label: vec![false; count],
        };
        match Loops::nested(&predecessors).zip(dominators(&predecessors)) {
            Some((loops, parents)) => builder.place(loops, &predecessors, &parents),
            None => builder.after_node[0] = (1..count).collect(),
        }
        let statements = builder.sequence(0, false, Reach::default());
        Self { statements, has_label: builder.has_label }
    }
}

impl Builder<'_> {
    fn place(&mut self, loops: Loops, predecessors: &[Vec<usize>], parents: &[usize]) {
        let count = predecessors.len();
        let mut sizes = vec![1usize; count];
        (1..count).rev().for_each(|node| sizes[parents[node]] += sizes[node]);
        // For each loop, the largest part that is entered straight from it. A meeting point wins.
        let mut main_exits = vec![(0, 0); count];
        for node in 1..count {
            let earlier = || predecessors[node].iter().copied().filter(|&from| from < node);
            self.is_inline[node] = earlier().nth(1).is_none();
            let weight = if self.is_inline[node] { sizes[node] } else { usize::MAX };
            for head in earlier().filter_map(|from| loops.left(from, node)) {
                main_exits[head] = main_exits[head].max((weight, node));
            }
        }
        for (node, &parent) in parents.iter().enumerate().skip(1) {
            match loops.left(parent, node) {
                Some(head) if !self.is_inline[node] || main_exits[head].1 == node => {
                    self.is_inline[node] = false;
                    self.after_loop[head].push(node);
                }
                None if !self.is_inline[node] => self.after_node[parent].push(node),
                _ => {}
            }
        }
        self.loops = loops;
    }

    /// `start`, and all that it dominates. `is_body` says that its loop is already open.
    fn sequence(&mut self, start: usize, is_body: bool, outer: Reach) -> Vec<Statement> {
        let (mut statements, mut pending) = (Vec::new(), vec![start]);
        let (depth, has_room) = (outer.depth + 1, outer.depth < MAX_NESTING);
        while let Some(node) = pending.pop() {
            if !(is_body && node == start) {
                statements.push(Statement::Label(node));
                pending.extend(self.after_loop[node].iter().rev());
                if self.loops.is_head(node) && has_room {
                    let by_break = pending.last().copied().or(outer.by_falling);
                    let inner =
                        Reach { by_falling: Some(node), by_break, by_continue: Some(node), depth };
                    statements.push(Statement::Loop(node, self.sequence(node, true, inner)));
                    continue;
                }
            }
            statements.push(Statement::Node(node));
            pending.extend(self.after_node[node].iter().rev());
            let by_falling = pending.last().copied().or(outer.by_falling);
            let (here, targets) = (Reach { by_falling, ..outer }, self.graph.targets(node));
            let inside = Reach { depth, ..here };
            let onward = match targets[..] {
                [] => continue,
                [only] => only,
                _ if !has_room => {
                    pending.extend(targets.iter().rev().filter(|&&to| self.is_nested(node, to)));
                    let arms = targets.iter().map(|&to| (to, vec![self.goto(to)])).collect();
                    statements.push(Statement::Branch(node, arms));
                    continue;
                }
                _ if (self.is_switch)(node) => {
                    let inside = Reach { by_falling: None, by_break: by_falling, ..inside };
                    let arms = targets.iter().map(|&to| (to, self.arm(node, to, inside))).collect();
                    statements.push(Statement::Branch(node, arms));
                    continue;
                }
                _ => {
                    // An arm that goes elsewhere needs no `else` after it.
                    let Some(&away) = targets.iter().find(|&&to| self.goes_away(node, to, here))
                    else {
                        let arms = targets.iter().map(|&to| (to, self.arm(node, to, inside)));
                        statements.push(Statement::Branch(node, arms.collect()));
                        continue;
                    };
                    let other = targets[usize::from(away == targets[0])];
                    let arm = self.arm(node, away, Reach { by_falling: None, ..inside });
                    statements
                        .push(Statement::Branch(node, vec![(away, arm), (other, Vec::new())]));
                    other
                }
            };
            match self.is_nested(node, onward) {
                true => pending.push(onward),
                false => statements.extend(self.jump(onward, here)),
            }
        }
        statements
    }

    fn is_nested(&self, from: usize, to: usize) -> bool {
        from < to && self.is_inline[to]
    }

    fn goes_away(&self, from: usize, to: usize, reach: Reach) -> bool {
        match self.is_nested(from, to) {
            true => self.graph.successors[to].is_empty() || self.loops.leaves(from, to),
            false => reach.by_falling != Some(to),
        }
    }

    fn arm(&mut self, from: usize, to: usize, reach: Reach) -> Vec<Statement> {
        match self.is_nested(from, to) {
            true => self.sequence(to, false, reach),
            false => Vec::from_iter(self.jump(to, reach)),
        }
    }

    fn jump(&mut self, to: usize, reach: Reach) -> Option<Statement> {
        match Some(to) {
            it if it == reach.by_falling => None,
            it if it == reach.by_break => Some(Statement::Break),
            it if it == reach.by_continue => Some(Statement::Continue),
            _ => Some(self.goto(to)),
        }
    }

    fn goto(&mut self, to: usize) -> Statement {
        self.has_label[to] = true;
        Statement::Goto(to)
    }
}

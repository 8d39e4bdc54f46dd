//! The loops of a graph whose nodes are numbered in reverse postorder.

use std::collections::BTreeMap;

/// The deepest nest of loops that is written as loops. Compilers recurse over them, as we do.
pub(super) const MAX_DEPTH: usize = 48;

/// A loop is named by its head, the first of its nodes.
#[derive(Default)]
pub(crate) struct Loops {
    is_head: Vec<bool>,
    /// For each node, the innermost loop around it that it does not start.
    parents: Vec<Option<usize>>,
    /// For a branch into the middle of a loop, the outermost loop that it enters.
    pub(super) first_stops: BTreeMap<(usize, usize), usize>,
    /// For a loop and the target of such a branch, the target or the inner loop around it.
    pub(super) next_stops: BTreeMap<(usize, usize), usize>,
}

impl Loops {
    /// Finds the loops from the inside out, as Havlak does. A contrived graph has quadratically many
    /// ways into its loops, and gives `None`.
    pub fn new(predecessors: &[Vec<usize>]) -> Option<Self> {
        let count = predecessors.len();
        let mut loops =
            Self { is_head: vec![false; count], parents: vec![None; count], ..Self::default() };
        let mut steps = 64 * predecessors.iter().map(Vec::len).sum::<usize>();
        // For each node, a loop around it or else itself.
        let mut owners: Vec<_> = (0..count).collect();
        let mut side_entrances = BTreeMap::<usize, Vec<(usize, usize)>>::new();
        for head in (0..count).rev() {
            let mut inside: Vec<_> =
                predecessors[head].iter().copied().filter(|&from| from >= head).collect();
            loops.is_head[head] = !inside.is_empty();
            while let Some(node) = inside.pop() {
                let part = outermost(&mut owners, node);
                if part == head {
                    continue;
                }
                owners[part] = head;
                loops.parents[part] = Some(head);
                let own = predecessors[part].iter().map(|&from| (from, part));
                for (from, to) in own.chain(side_entrances.remove(&part).unwrap_or_default()) {
                    steps = steps.checked_sub(1)?;
                    if from >= head {
                        inside.push(from);
                    } else {
                        side_entrances.entry(head).or_default().push((from, to));
                        loops.first_stops.insert((from, to), head);
                        loops.next_stops.insert((head, to), part);
                    }
                }
            }
        }
        Some(loops)
    }

    /// The loops, if each is entered only at its head and they are not nested too deep.
    pub(super) fn nested(predecessors: &[Vec<usize>]) -> Option<Self> {
        let loops = Self::new(predecessors).filter(|loops| loops.first_stops.is_empty())?;
        let is_shallow = |node| loops.around(node).nth(MAX_DEPTH).is_none();
        (0..predecessors.len()).all(is_shallow).then_some(loops)
    }

    pub(super) fn is_head(&self, node: usize) -> bool {
        self.is_head.get(node) == Some(&true)
    }

    /// The loops that `node` is in, from the inside out.
    pub(super) fn around(&self, node: usize) -> impl Iterator<Item = usize> {
        let parent = |node: &usize| self.parents.get(*node).copied().flatten();
        std::iter::successors(if self.is_head(node) { Some(node) } else { parent(&node) }, parent)
    }

    /// The outermost loop around `from` that `to` is outside of.
    pub(super) fn left(&self, from: usize, to: usize) -> Option<usize> {
        let mut theirs = self.around(to).peekable();
        let is_left = |&head: &usize| {
            while theirs.next_if(|&other| other > head).is_some() {}
            theirs.peek() != Some(&head)
        };
        self.around(from).take_while(is_left).last()
    }

    /// Whether a loop around `from` may end before `to`.
    pub fn leaves(&self, from: usize, to: usize) -> bool {
        let Some(head) = self.around(from).next() else { return false };
        !self.around(to).take(MAX_DEPTH).any(|other| other == head)
    }
}

/// The head of the largest loop so far around `node`.
fn outermost(owners: &mut [usize], mut node: usize) -> usize {
    while owners[node] != node {
        owners[node] = owners[owners[node]];
        node = owners[node];
    }
    node
}

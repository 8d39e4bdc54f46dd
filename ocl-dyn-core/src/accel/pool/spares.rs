//! The blocks that a pool holds in reserve, by size class and by age.

use std::collections::{BTreeMap, VecDeque};

use crate::device::handle::Handle;
use crate::order::enqueue::Leftover;

const SMALLEST_CLASS: usize = 256;
/// Eight classes to each doubling waste an eighth at most.
const CLASS_BITS: u32 = 3;
/// How many blocks of a class are looked at before a new one is made.
const CANDIDATES: usize = 8;

/// The size of the blocks that serve buffers of `bytes`, which are at most `isize::MAX`.
pub(super) fn class_of(bytes: usize) -> usize {
    let bytes = bytes.max(SMALLEST_CLASS);
    bytes.next_multiple_of(1 << (bytes.ilog2() - CLASS_BITS))
}

/// A driver's buffer, and what its last user left pending.
pub(super) struct Block {
    pub(super) handle: Handle,
    pub(super) size: usize,
    pub(super) leftover: Leftover,
}

#[derive(Default)]
pub(super) struct Spares {
    /// The blocks of each size, the oldest first, each with the number of its return.
    classes: BTreeMap<usize, VecDeque<(u64, Block)>>,
    returns: u64,
    bytes: usize,
}

impl Spares {
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn count(&self) -> usize {
        self.classes.values().map(VecDeque::len).sum()
    }

    pub(super) fn put(&mut self, block: Block) {
        self.returns += 1;
        self.bytes += block.size;
        self.classes.entry(block.size).or_default().push_back((self.returns, block));
    }

    /// One of the latest blocks of `size` that `suits`. Those are the likeliest to be in a cache.
    pub(super) fn take_recent(
        &mut self,
        size: usize,
        suits: impl Fn(&Block) -> bool,
    ) -> Option<Block> {
        let blocks = self.classes.get(&size)?;
        let index =
            (0..blocks.len()).rev().take(CANDIDATES).find(|&index| suits(&blocks[index].1))?;
        self.remove(size, index)
    }

    /// The oldest blocks of `size`, which are the likeliest to be idle.
    pub(super) fn take_old(&mut self, size: usize) -> Vec<Block> {
        (0..CANDIDATES).map_while(|_| self.remove(size, 0)).collect()
    }

    /// Takes out the oldest blocks until at most `bytes` are left.
    pub(super) fn shrink_to(&mut self, bytes: usize) -> Vec<Block> {
        let mut taken = Vec::new();
        while self.bytes > bytes {
            let fronts = self.classes.values().filter_map(VecDeque::front);
            let Some((_, oldest)) = fronts.min_by_key(|(number, _)| *number) else { break };
            taken.extend(self.remove(oldest.size, 0));
        }
        taken
    }

    fn remove(&mut self, size: usize, index: usize) -> Option<Block> {
        let (_, block) = self.classes.get_mut(&size)?.remove(index)?;
        self.bytes -= size;
        Some(block)
    }
}

#[cfg(test)]
mod tests {
    use super::class_of;

    #[test]
    fn a_class_holds_its_size_and_wastes_an_eighth_at_most() {
        assert_eq!([1, 256, 257, 1000, 1 << 24].map(class_of), [256, 256, 288, 1024, 1 << 24]);
        for bytes in (256..70_000).chain([isize::MAX as usize]) {
            let class = class_of(bytes);
            assert!((bytes..=bytes + bytes / 8).contains(&class) && class_of(class) == class);
        }
    }
}

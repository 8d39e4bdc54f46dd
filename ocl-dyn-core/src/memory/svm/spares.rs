//! Freed SVM that a context keeps for its next allocations, where the driver leaks with each new one.

use std::collections::VecDeque;

use parking_lot::Mutex;

use super::SvmKind;
use super::block::Block;
use crate::device::Context;

/// Beside a larger allocation, what the driver loses is less than one part in 10,000.
const LARGEST_BYTES: usize = 16 << 20;
const SPARE_BYTES: usize = 64 << 20;
const SMALLEST_BYTES: usize = 64 << 10;

/// Blocks of one class stand in for each other.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Class {
    kind: SvmKind,
    pub(super) bytes: usize,
}

/// A context's slot, the oldest first. These blocks have no class, so that a drop frees them.
#[derive(Default)]
struct Spares(Mutex<VecDeque<(Class, Block)>>);

impl Class {
    /// That of `size` bytes with the driver's own alignment, if such blocks are kept.
    pub(super) fn of(context: &Context, kind: SvmKind, size: usize) -> Option<Self> {
        let is_kept = context.leaks_with_each_svm_block() && size <= LARGEST_BYTES;
        is_kept.then(|| Self { kind, bytes: size.next_power_of_two() })
    }

    pub(super) fn take(self, context: &Context) -> Option<Block> {
        let mut spares = context.slot::<Spares>().0.lock();
        let at = spares.iter().rposition(|(class, _)| *class == self)?;
        let (_, mut block) = spares.remove(at)?;
        (block.context, block.class) = (context.clone(), Some(self));
        Some(block)
    }

    /// Keeps `block`, which no command uses any more.
    pub(super) fn keep(self, context: &Context, block: Block) {
        let mut spares = context.slot::<Spares>().0.lock();
        spares.push_back((self, block));
        // Small ones count for more, which keeps the list short.
        let weight = |(class, _): &(Class, Block)| class.bytes.max(SMALLEST_BYTES);
        let (mut total, mut freed) = (spares.iter().map(weight).sum::<usize>(), Vec::new());
        while total > SPARE_BYTES {
            freed.extend(spares.pop_front().inspect(|oldest| total -= weight(oldest)));
        }
        drop(spares);
    }
}

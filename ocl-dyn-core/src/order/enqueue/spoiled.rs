//! The bytes of an allocation that a failed command should have written.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::base::by_range::ByRange;
use crate::order::failure::{Failure, Moment};

/// Ranges that do not overlap, each with its latest failure.
#[derive(Default)]
pub(super) struct Spoiled(ByRange<Arc<Failure>>);

impl Spoiled {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn overlaps(&self, range: &Range<usize>) -> bool {
        !self.is_empty() && self.0.overlapping(range).next().is_some()
    }

    pub(super) fn add(&mut self, range: &Range<usize>, failure: &Arc<Failure>) {
        self.clear(range).into_iter().for_each(|earlier| failure.cover(earlier));
        self.0.entry(range, || failure.clone());
    }

    /// Makes `range` good again, and gives the failures that it had.
    pub(super) fn clear(&mut self, range: &Range<usize>) -> SmallVec<[Arc<Failure>; 1]> {
        let mut found: SmallVec<[_; 1]> = SmallVec::new();
        self.0.retain_overlapping(range, |own, failure| {
            found.push((own.clone(), failure.clone()));
            false
        });
        for (own, failure) in &found {
            for rest in [own.start..range.start, range.end..own.end] {
                if !rest.is_empty() {
                    self.0.entry(&rest, || failure.clone());
                }
            }
        }
        found.into_iter().map(|(_, failure)| failure).collect()
    }

    /// Forgets the failures in `range` that have been heard.
    pub(super) fn forget_heard(&mut self, range: &Range<usize>) {
        self.0.retain_overlapping(range, |_, failure| !failure.is_heard());
    }

    /// The failures in `range` that nobody had heard of at `moment`.
    pub(super) fn unheard(
        &self,
        range: &Range<usize>,
        moment: Moment,
    ) -> impl Iterator<Item = &Arc<Failure>> {
        let failures = self.0.overlapping(range).map(|(_, failure)| failure);
        failures.filter(move |failure| !failure.was_heard_by(moment))
    }
}

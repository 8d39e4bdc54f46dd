//! The bytes of an allocation that a failed command should have written.

use std::ops::Range;
use std::sync::Arc;

use crate::base::by_range::ByRange;
use crate::order::failure::{Failure, Moment, Unheard};

#[derive(Default)]
pub(super) struct Spoiled(ByRange<Unheard>);

impl Spoiled {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn overlaps(&self, range: &Range<usize>) -> bool {
        !self.is_empty() && self.0.overlapping(range).next().is_some()
    }

    /// Notes the failure of a writer that was enqueued at `moment`, and whose turn it is.
    pub(super) fn add(&mut self, range: &Range<usize>, failure: Arc<Failure>, moment: Moment) {
        self.0.entry(range, Unheard::default).add(failure, moment);
    }

    /// Makes `range` good again.
    pub(super) fn clear(&mut self, range: &Range<usize>) {
        let mut outside = Vec::new();
        self.0.retain_overlapping(range, |own, failures| {
            let rests = [own.start..range.start, range.end..own.end].into_iter();
            outside
                .extend(rests.filter(|rest| !rest.is_empty()).map(|rest| (rest, failures.clone())));
            false
        });
        for (rest, failures) in outside {
            self.0.entry(&rest, Unheard::default).append(failures);
        }
    }

    /// Forgets the failures in `range` that have been heard. No held command uses the memory: one
    /// that was enqueued before the report must still fail.
    pub(super) fn forget_heard(&mut self, range: &Range<usize>) {
        self.0.retain_overlapping(range, |_, failures| failures.forget_heard());
    }

    /// What covers the failures in `range` that nobody had heard of at `moment`.
    pub(super) fn unheard(&mut self, range: &Range<usize>, moment: Moment) -> Vec<Arc<Failure>> {
        let mut found = Vec::new();
        self.0.retain_overlapping(range, |_, failures| {
            found.extend(failures.summary(moment));
            true
        });
        found
    }
}

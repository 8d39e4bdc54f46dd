//! Where mapped bytes lie.

/// Slices of rows, which may have gaps between them. All sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rows {
    /// The distance from the driver's pointer to the first row.
    pub(crate) first: usize,
    /// The size of one row.
    pub(crate) bytes: usize,
    /// The rows in a slice, and the slices. Neither is 0.
    pub(crate) counts: [usize; 2],
    /// The distances between rows, and between slices.
    pub(crate) pitches: [usize; 2],
}

impl Rows {
    pub(crate) fn one(bytes: usize) -> Self {
        Self { first: 0, bytes, counts: [1; 2], pitches: [bytes; 2] }
    }

    /// Whether the rows are disjoint, begin at multiples of `alignment`, and fit one allocation.
    pub(super) fn are_usable(&self, alignment: usize) -> bool {
        let mut steps = self.counts.into_iter().zip(self.pitches).filter(|&(count, _)| count > 1);
        let span = steps.try_fold(self.bytes, |span, (count, pitch)| {
            let fits = pitch >= span && pitch.is_multiple_of(alignment);
            pitch.checked_mul(count - 1).filter(|_| fits)?.checked_add(span)
        });
        let end = span.and_then(|span| span.checked_add(self.first));
        self.first.is_multiple_of(alignment) && end.is_some_and(|end| isize::try_from(end).is_ok())
    }

    pub(super) fn offset(&self, row: usize, slice: usize) -> Option<usize> {
        (row < self.counts[0] && slice < self.counts[1])
            .then(|| row * self.pitches[0] + slice * self.pitches[1])
    }

    pub(super) fn offsets(self) -> impl ExactSizeIterator<Item = usize> + DoubleEndedIterator {
        let ([rows, slices], [row_pitch, slice_pitch]) = (self.counts, self.pitches);
        (0..rows * slices).map(move |index| index % rows * row_pitch + index / rows * slice_pitch)
    }
}

#[cfg(test)]
mod tests {
    use super::Rows;

    #[test]
    fn rows_that_overlap_overflow_or_are_misaligned_are_not_usable() {
        let usable = |counts, pitches| Rows { first: 0, bytes: 8, counts, pitches }.are_usable(4);
        assert!(usable([1, 1], [0, 0]) && usable([3, 2], [12, 32]) && usable([1, 2], [0, 8]));
        assert!(!usable([2, 1], [4, 0]) && !usable([3, 2], [12, 28]));
        assert!(!usable([2, 1], [10, 0]) && !usable([2, 2], [8, 18]));
        assert!(!usable([3, 1], [usize::MAX - 3, 0]) && !usable([2, 1], [usize::MAX / 2 + 1, 0]));
    }
}

//! A map from ranges of bytes, which finds those that overlap a given one without visiting the rest.

use std::collections::BTreeMap;
use std::iter;
use std::ops::Range;

use smallvec::SmallVec;

/// The logarithm of a range's length, its start and its end. Ranges of about one length lie
/// together, so those that can reach a given byte are one run of keys for each logarithm.
type Key = (u32, usize, usize);

/// One value for each distinct range. Ranges may overlap, and none is empty.
pub(crate) struct ByRange<T> {
    /// Most memory is only ever used as a whole, and this needs no allocation.
    inline: Option<(Range<usize>, T)>,
    others: BTreeMap<Key, T>,
}

pub(crate) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

pub(crate) fn contains(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

fn key(range: &Range<usize>) -> Key {
    (range.len().ilog2(), range.start, range.end)
}

impl<T> Default for ByRange<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> ByRange<T> {
    pub(crate) const fn new() -> Self {
        Self { inline: None, others: BTreeMap::new() }
    }

    pub(crate) fn len(&self) -> usize {
        usize::from(self.inline.is_some()) + self.others.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value of exactly `range`, which `new` makes if there is none.
    pub(crate) fn entry(&mut self, range: &Range<usize>, new: impl FnOnce() -> T) -> &mut T {
        let is_inline =
            self.inline.as_ref().map_or(self.others.is_empty(), |(own, _)| own == range);
        match is_inline {
            true => &mut self.inline.get_or_insert_with(|| (range.clone(), new())).1,
            false => self.others.entry(key(range)).or_insert_with(new),
        }
    }

    /// Changes the value of exactly `range`, if there is one, and removes it unless `keep` says so.
    pub(crate) fn update(&mut self, range: &Range<usize>, keep: impl FnOnce(&mut T) -> bool) {
        match &mut self.inline {
            Some((own, _)) if own == range => drop(self.inline.take_if(|(_, value)| !keep(value))),
            _ if self.others.get_mut(&key(range)).is_none_or(keep) => {}
            _ => drop(self.others.remove(&key(range))),
        }
    }

    pub(crate) fn overlapping(
        &self,
        range: &Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, &T)> + use<'_, T> {
        let (Range { start, end }, others) = (range.clone(), &self.others);
        let class_from = |class| others.range((class, 0, 0)..).next().map(|(key, _)| key.0);
        let classes = iter::successors(class_from(0), move |class| class_from(class + 1));
        let near = classes.flat_map(move |class| {
            let longest = usize::MAX >> (usize::BITS - 1 - class);
            others.range((class, start.saturating_sub(longest), 0)..(class, end, 0))
        });
        let inline = self.inline.iter().map(|(range, value)| (range.clone(), value));
        let near = inline.chain(near.map(|(key, value)| (key.1..key.2, value)));
        near.filter(move |(range, _)| overlap(range, &(start..end)))
    }

    /// Changes each value whose range overlaps `range`, and removes it unless `keep` says so.
    #[inline]
    pub(crate) fn retain_overlapping(
        &mut self,
        range: &Range<usize>,
        mut keep: impl FnMut(&Range<usize>, &mut T) -> bool,
    ) {
        if self.others.is_empty() {
            self.inline.take_if(|(own, value)| overlap(own, range) && !keep(own, value));
            return;
        }
        let found: SmallVec<[_; 8]> = self.overlapping(range).map(|(range, _)| range).collect();
        found.iter().for_each(|range| self.update(range, |value| keep(range, value)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_a_scan_finds() {
        let all = || (0..20).flat_map(|start| (start + 1..=20).map(move |end| start..end));
        let mut map = ByRange::new();
        all().for_each(|range| *map.entry(&range, || 0) += range.len());
        map.retain_overlapping(&(7..9), |_, len| *len % 2 == 0);
        let kept = || all().filter(|range| !overlap(range, &(7..9)) || range.len() % 2 == 0);
        for query in all().chain(iter::once(0..usize::MAX)) {
            let mut found: Vec<_> = map.overlapping(&query).map(|(range, _)| range).collect();
            found.sort_by_key(|range| (range.start, range.end));
            assert_eq!(found, kept().filter(|it| overlap(it, &query)).collect::<Vec<_>>());
        }
        assert_eq!(map.len(), kept().count());
    }
}

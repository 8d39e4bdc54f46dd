//! A map that is as fast as an array for the ids that real modules use.

use std::collections::HashMap;

use super::Id;

#[derive(Clone)]
pub(crate) struct IdMap<T> {
    values: Vec<T>,
    /// For each id, 1 more than its place in `values`, or 0.
    dense: Vec<u32>,
    /// The same for ids from `limit` on, so that memory never follows from an id's size.
    sparse: HashMap<Id, u32>,
    limit: usize,
}

/// For numbers that are dense by construction.
impl<T> Default for IdMap<T> {
    fn default() -> Self {
        Self::new(usize::MAX)
    }
}

impl<T> IdMap<T> {
    /// An empty map for the ids of a module with this many words.
    pub fn new(words: usize) -> Self {
        Self { values: Vec::new(), dense: Vec::new(), sparse: HashMap::new(), limit: words }
    }

    #[inline]
    pub fn get(&self, id: Id) -> Option<&T> {
        let place = match (id as usize) < self.limit {
            true => self.dense.get(id as usize),
            false => self.sparse.get(&id),
        };
        self.values.get(place?.checked_sub(1)? as usize)
    }

    /// The value for `id`, which becomes `value` if there was none.
    pub fn or_insert(&mut self, id: Id, value: T) -> &mut T {
        let index = id as usize;
        let place = if index < self.limit {
            self.dense.resize(self.dense.len().max(index + 1), 0);
            &mut self.dense[index]
        } else {
            self.sparse.entry(id).or_insert(0)
        };
        if *place == 0 {
            self.values.push(value);
            *place = self.values.len() as u32;
        }
        &mut self.values[*place as usize - 1]
    }
}

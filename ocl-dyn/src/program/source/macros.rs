//! What each macro may be at some line, when it is not known which branches the compiler takes.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

/// Beyond this many, a macro's other definitions count as [`Meaning::Unknown`].
const MAX_MEANINGS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Meaning {
    Undefined,
    /// Defined by the compiler, or in a way that was not followed.
    Unknown,
    /// What follows the name in its `#define`.
    Defined(Rc<str>),
}

/// All that a name may mean, in order.
pub(super) type Meanings = Vec<Meaning>;

/// A name that no directive has set may be one of the compiler's own macros.
pub(super) const UNSEEN: &[Meaning] = &[Meaning::Undefined, Meaning::Unknown];

/// The macros that one branch of a conditional has set.
pub(super) type Changes = HashMap<String, Meanings>;

#[derive(Default)]
pub(super) struct Macros {
    table: HashMap<String, Meanings>,
    /// For each open branch, what the macros that it has set meant before it.
    before: Vec<Changes>,
    /// For the guard of each file so far, the guards that were defined each time the file ended.
    implied: HashMap<String, BTreeSet<String>>,
    may_test_for_files: bool,
}

impl Macros {
    pub(super) fn meanings(&self, name: &str) -> &[Meaning] {
        self.table.get(name).map_or(UNSEEN, Vec::as_slice)
    }

    pub(super) fn is_defined(&self, name: &str) -> Option<bool> {
        match self.meanings(name) {
            [Meaning::Undefined] => Some(false),
            [Meaning::Undefined, ..] => None,
            _ => Some(true),
        }
    }

    /// What the directives so far may have defined `name` as.
    pub(super) fn definitions(&self, name: &str) -> impl Iterator<Item = &Rc<str>> {
        self.meanings(name).iter().filter_map(|meaning| match meaning {
            Meaning::Defined(text) => Some(text),
            _ => None,
        })
    }

    /// Whether any definition so far has had a `__has_include`.
    pub(super) fn may_test_for_files(&self) -> bool {
        self.may_test_for_files
    }

    /// Follows a directive that sets `name`.
    pub(super) fn set(&mut self, name: &str, meanings: Meanings) {
        self.may_test_for_files |=
            matches!(&meanings[..], [Meaning::Defined(text)] if text.contains("__has_include"));
        if meanings.contains(&Meaning::Undefined) && self.implied.contains_key(name) {
            self.implied.values_mut().for_each(BTreeSet::clear);
        }
        self.replace(name, meanings);
    }

    fn replace(&mut self, name: &str, meanings: Meanings) {
        let old = self.table.insert(name.into(), meanings).unwrap_or_else(|| UNSEEN.into());
        if let Some(before) = self.before.last_mut() {
            before.entry(name.into()).or_insert(old);
        }
    }

    /// Notes whether `name` is defined from here on, as a condition has shown.
    pub(super) fn assume(&mut self, name: &str, is_defined: bool) {
        if !is_defined {
            return self.replace(name, vec![Meaning::Undefined]);
        }
        let mut pending = vec![name.to_owned()];
        while let Some(name) = pending.pop() {
            if self.is_defined(&name).is_none() {
                self.replace(&name, self.meanings(&name)[1..].into());
                pending.extend(self.implied.get(&name).into_iter().flatten().cloned());
            }
        }
    }

    /// Notes that the file with `guard` is at its end, and has included files with `inner` guards.
    /// Without this, files that include each other would be copied once for each path to them.
    pub(super) fn end_guarded_file(&mut self, guard: &str, inner: &BTreeSet<String>) {
        let defined = inner.iter().filter(|name| self.is_defined(name) == Some(true));
        let defined: BTreeSet<_> = defined.cloned().collect();
        let implied = self.implied.entry(guard.into()).or_insert_with(|| defined.clone());
        implied.retain(|name| defined.contains(name));
    }

    pub(super) fn enter_branch(&mut self) {
        self.before.push(Changes::new());
    }

    /// Undoes the innermost branch, and gives what it did.
    pub(super) fn leave_branch(&mut self) -> Changes {
        let mut changes = self.before.pop().unwrap_or_default();
        for (name, meanings) in &mut changes {
            if let Some(current) = self.table.get_mut(name) {
                std::mem::swap(current, meanings);
            }
        }
        changes
    }

    /// Goes on after a conditional, of which the compiler takes one of `branches`.
    pub(super) fn join(&mut self, branches: &[Changes]) {
        let mut joined = HashMap::<&str, (usize, BTreeSet<Meaning>)>::new();
        for (name, meanings) in branches.iter().flatten() {
            let (count, all) = joined.entry(name).or_default();
            *count += 1;
            all.extend(meanings.iter().cloned());
        }
        for (name, (count, mut all)) in joined {
            if count < branches.len() {
                all.extend(self.meanings(name).iter().cloned());
            }
            if all.len() > MAX_MEANINGS {
                all.insert(Meaning::Unknown);
            }
            self.replace(name, all.into_iter().take(MAX_MEANINGS).collect());
        }
    }
}

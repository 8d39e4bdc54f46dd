//! The conditionals that are open at some line.

use super::condition::{holds, tested_macro};
use super::macros::{Changes, Macros};

/// Whether the compiler gets to a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reached {
    Never,
    Maybe,
    Surely,
}

struct Conditional {
    /// Whether the compiler gets to the present branch.
    reached: Reached,
    /// Whether it gets to the test of the next branch.
    next_test: Reached,
    /// What the earlier branches that it may take have done.
    outcomes: Vec<Changes>,
    /// The macro that the first branch tests for, and whether it is defined in the others.
    otherwise: Option<(String, bool)>,
    /// How many directives had been replaced when it began.
    edits: usize,
}

#[derive(Default)]
pub(super) struct Branches(Vec<Conditional>);

impl Branches {
    pub(super) fn reached(&self) -> Reached {
        self.0.last().map_or(Reached::Surely, |open| open.reached)
    }

    pub(super) fn depth(&self) -> usize {
        self.0.len()
    }

    /// What [`open`](Self::open) was given for the innermost conditional.
    pub(super) fn edits_at_start(&self) -> Option<usize> {
        self.0.last().map(|open| open.edits)
    }

    /// Follows an `#if` or one of its kin.
    pub(super) fn open(
        &mut self,
        directive: &str,
        operand: &str,
        edits: usize,
        macros: &mut Macros,
    ) {
        let (reached, next_test) = (Reached::Never, self.reached());
        let mut open =
            Conditional { reached, next_test, outcomes: Vec::new(), otherwise: None, edits };
        open.enter(directive, operand, macros);
        open.otherwise = tested_macro(directive, operand).map(|(name, is)| (name.into(), !is));
        self.0.push(open);
    }

    /// Begins a stretch that the compiler reaches, though it seemed not to. [`close`](Self::close)
    /// ends it.
    pub(super) fn open_anyway(&mut self, edits: usize, macros: &mut Macros) {
        let (reached, next_test) = (Reached::Surely, Reached::Never);
        macros.enter_branch();
        self.0.push(Conditional {
            reached,
            next_test,
            outcomes: Vec::new(),
            otherwise: None,
            edits,
        });
    }

    /// Follows an `#else` or an `#elif`.
    pub(super) fn divide(&mut self, directive: &str, operand: &str, macros: &mut Macros) {
        if let Some(open) = self.0.last_mut() {
            open.leave(macros);
            open.enter(directive, operand, macros);
        }
    }

    /// Follows an `#endif`.
    pub(super) fn close(&mut self, macros: &mut Macros) {
        self.divide("else", "", macros);
        if let Some(mut open) = self.0.pop() {
            open.leave(macros);
            macros.join(&open.outcomes);
        }
    }
}

impl Conditional {
    fn enter(&mut self, directive: &str, operand: &str, macros: &mut Macros) {
        macros.enter_branch();
        if self.next_test == Reached::Never {
            self.reached = Reached::Never;
            return;
        }
        if let Some((name, is_defined)) = &self.otherwise {
            macros.assume(name, *is_defined);
        }
        let maybe = self.next_test.min(Reached::Maybe);
        (self.reached, self.next_test) = match holds(directive, operand, macros) {
            Some(true) => (self.next_test, Reached::Never),
            Some(false) => (Reached::Never, self.next_test),
            None => (maybe, maybe),
        };
        if let Some((name, is_defined)) = tested_macro(directive, operand) {
            macros.assume(name, is_defined);
        }
    }

    fn leave(&mut self, macros: &mut Macros) {
        let changes = macros.leave_branch();
        if self.reached != Reached::Never {
            self.outcomes.push(changes);
        }
    }
}

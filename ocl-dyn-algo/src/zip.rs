//! Sequences side by side.

use std::marker::PhantomData;

use ocl_dyn::{Buffer, Result};

use crate::answer::{Answer, Pending};
use crate::expr::{Arena, AsNode, Expr, Node};
use crate::scalar::Scalar;
use crate::values::Domain;
use crate::{Algorithms, Values, filter, reduce};

/// Two to six sequences of one length, from [`Algorithms::zip`]. `T` is the tuple of their types, and a
/// closure gets one [`Expr`] from each.
#[derive(Clone)]
#[must_use = "nothing is computed until a method such as `map`"]
pub struct Zip<T> {
    domain: Domain,
    columns: Vec<Node>,
    types: PhantomData<T>,
}

impl<T> std::fmt::Debug for Zip<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Zip").field(&self.domain).finish()
    }
}

impl<T> Zip<T> {
    pub(crate) fn new<U>(domain: &Domain, mut columns: Vec<Node>, last: Values<U>) -> Self {
        columns.push(last.node);
        Self { domain: domain.join(&last.domain), columns, types: PhantomData }
    }
}

macro_rules! zips {
    ($(($($T:ident $at:tt),+) $(+ $Next:ident)?;)+) => {$(
        impl<$($T: Scalar),+> Zip<($($T,)+)> {
            fn apply<U: crate::Value>(&self, function: impl for<'e> FnOnce($(Expr<'e, $T>),+) -> Expr<'e, U>) -> Node {
                let arena = Arena::default();
                function($(arena.expr(self.columns[$at].clone())),+).node_in(&arena)
            }

            /// What `function` makes of the elements at each index.
            pub fn map<U: Scalar>(&self, function: impl for<'e> FnOnce($(Expr<'e, $T>),+) -> Expr<'e, U>) -> Values<U> {
                Values::new(self.domain.clone(), self.apply(function))
            }

            /// At how many indices `predicate` holds.
            pub fn count(&self, predicate: impl for<'e> FnOnce($(Expr<'e, $T>),+) -> Expr<'e, bool>) -> Result<usize> {
                reduce::count(&self.domain, &self.apply(predicate)).and_then(Answer::wait)
            }

            /// Like `count`, as a future.
            pub fn count_async(&self, predicate: impl for<'e> FnOnce($(Expr<'e, $T>),+) -> Expr<'e, bool>) -> Result<Pending<usize>> {
                reduce::count(&self.domain, &self.apply(predicate)).and_then(Answer::start)
            }

            /// The elements of the first sequence where `predicate` holds, as
            /// [`Algorithms::filter`] gives them.
            pub fn filter(&self, predicate: impl for<'e> FnOnce($(Expr<'e, $T>),+) -> Expr<'e, bool>) -> Result<Option<Buffer<A>>> {
                filter::filter(&self.domain, &self.columns[0], &self.apply(predicate)).and_then(Answer::wait)
            }

            /// Like `filter`, as a future.
            pub fn filter_async(&self, predicate: impl for<'e> FnOnce($(Expr<'e, $T>),+) -> Expr<'e, bool>) -> Result<Pending<Option<Buffer<A>>>> {
                filter::filter(&self.domain, &self.columns[0], &self.apply(predicate)).and_then(Answer::start)
            }

            zips!(@more [$($T)+] $($Next)?);
        }
    )+};
    (@more $known:tt) => {};
    (@more [$($T:ident)+] $Next:ident) => {
        /// These with one more sequence.
        pub fn zip<$Next: Scalar>(&self, other: &impl Algorithms<$Next>) -> Zip<($($T,)+ $Next)> {
            Zip::new(&self.domain, self.columns.clone(), other.values())
        }
    };
}

zips! {
    (A 0, B 1) + C;
    (A 0, B 1, C 2) + D;
    (A 0, B 1, C 2, D 3) + E;
    (A 0, B 1, C 2, D 3, E 4) + F;
    (A 0, B 1, C 2, D 3, E 4, F 5);
}

//! The methods that buffers and computed sequences share.

use ocl_dyn::{Buffer, Result};

use crate::answer::{Answer, Pending};
use crate::expr::{Expr, Node, apply};
use crate::reduce::{Operator, count, extreme, reduce};
use crate::scalar::{Integer, Scalar};
use crate::scan::{Combine, on_nodes, scan};
use crate::{Values, Zip, filter, histogram};

/// Writes each row as a method that waits for its answer, and one that gives a future.
macro_rules! answers {
    ($(
        $(#[$doc:meta])*
        fn $name:ident / $name_async:ident($values:ident $(, $parameter:ident: $Type:ty)*) -> $Result:ty = $answer:expr;
    )+) => {$(
        $(#[$doc])*
        fn $name(&self $(, $parameter: $Type)*) -> Result<$Result> {
            let $values = &self.values();
            $answer.and_then(Answer::wait)
        }

        #[doc = concat!("Like [`", stringify!($name), "`](Self::", stringify!($name), "), as a future.")]
        fn $name_async(&self $(, $parameter: $Type)*) -> Result<Pending<$Result>> {
            let $values = &self.values();
            $answer.and_then(Answer::start)
        }
    )+};
}

/// Reductions, scans and filters, for a [`Buffer`] or [`Values`] of scalars.
///
/// An operator must be associative, and need not commute. Operators and predicates are closures over
/// [`Expr`].
pub trait Algorithms<T: Scalar> {
    /// The elements as a sequence, which has [`map`](Values::map).
    fn values(&self) -> Values<T>;

    /// Pairs each element with that of `other`, which has the same length.
    fn zip<U: Scalar>(&self, other: &impl Algorithms<U>) -> Zip<(T, U)> {
        let own = self.values();
        Zip::new(&own.domain, vec![own.node], other.values())
    }

    /// Pairs each index with its element. Filtering that gives indices.
    fn enumerate(&self) -> Zip<(u64, T)> {
        let own = self.values();
        Zip::new(&own.domain.clone(), vec![Node::index()], own)
    }

    answers! {
        /// The sum. Integers wrap. Floats are added pairwise, in the same order on every run.
        fn sum / sum_async(values) -> T = reduce(values, &Operator::sum(T::TY));

        /// The [`sum`](Self::sum) of the products with the elements of `other`.
        fn dot / dot_async(values, other: &impl Algorithms<T>) -> T =
            reduce(&values.zip(other).map(|a, b| a * b), &Operator::sum(T::TY));

        /// The least element. Floats have the order of `total_cmp`, so NaN is not skipped.
        fn min / min_async(values) -> T = extreme(values, false, false).map(|it| it.map(|(value, _)| value));

        /// The greatest element. Floats have the order of `total_cmp`, so NaN is not skipped.
        fn max / max_async(values) -> T = extreme(values, true, false).map(|it| it.map(|(value, _)| value));

        /// The [`min`](Self::min), and the first index that has it.
        fn min_with_index / min_with_index_async(values) -> (T, usize) = extreme(values, false, true);

        /// The [`max`](Self::max), and the first index that has it.
        fn max_with_index / max_with_index_async(values) -> (T, usize) = extreme(values, true, true);

        /// For how many elements `predicate` holds.
        fn count / count_async(values, predicate: impl FnOnce(Expr<T>) -> Expr<bool>) -> usize =
            count(&values.domain, &apply(&values.node, predicate));

        /// All elements, joined by `operator` in their order.
        fn reduce / reduce_async(values, operator: impl for<'e> Fn(Expr<'e, T>, Expr<'e, T>) -> Expr<'e, T>) -> T =
            reduce(values, &Operator::of(T::TY, on_nodes(operator)));

        /// The elements for which `predicate` holds, in their order. A buffer cannot be empty, so it is
        /// `None` if there are none.
        fn filter / filter_async(values, predicate: impl FnOnce(Expr<T>) -> Expr<bool>) -> Option<Buffer<T>> =
            filter::filter(&values.domain, &values.node, &apply(&values.node, predicate));

        /// The elements for which `predicate` holds and then the others, each in their order, and how
        /// many the first are.
        fn partition / partition_async(values, predicate: impl FnOnce(Expr<T>) -> Expr<bool>) -> (Buffer<T>, usize) =
            filter::partition(values, &apply(&values.node, predicate));

        /// The first of each run of elements with the same bits. Sort first to have each value once.
        fn unique / unique_async(values) -> Buffer<T> = filter::unique(values);
    }

    /// For each element, the sum of those before it. The first is 0.
    fn exclusive_sum(&self) -> Result<Buffer<T>> {
        scan(&self.values(), None, Some(T::default()), Combine::Sum)
    }

    /// For each element, the sum of it and those before it.
    fn inclusive_sum(&self) -> Result<Buffer<T>> {
        scan(&self.values(), None, None, Combine::Sum)
    }

    /// For each element, `initial` and those before it, joined by `operator`.
    fn exclusive_scan(
        &self,
        initial: T,
        operator: impl for<'e> Fn(Expr<'e, T>, Expr<'e, T>) -> Expr<'e, T>,
    ) -> Result<Buffer<T>> {
        scan(&self.values(), None, Some(initial), Combine::With(&on_nodes(operator)))
    }

    /// For each element, those before it and itself, joined by `operator`.
    fn inclusive_scan(
        &self,
        operator: impl for<'e> Fn(Expr<'e, T>, Expr<'e, T>) -> Expr<'e, T>,
    ) -> Result<Buffer<T>> {
        scan(&self.values(), None, None, Combine::With(&on_nodes(operator)))
    }

    /// An [`exclusive_scan`](Self::exclusive_scan) that starts again wherever `heads` is not 0.
    fn segmented_exclusive_scan<H: Integer>(
        &self,
        heads: &impl Algorithms<H>,
        initial: T,
        operator: impl for<'e> Fn(Expr<'e, T>, Expr<'e, T>) -> Expr<'e, T>,
    ) -> Result<Buffer<T>> {
        let (values, heads) = segments(self.values(), heads.values());
        scan(&values, Some(heads), Some(initial), Combine::With(&on_nodes(operator)))
    }

    /// An [`inclusive_scan`](Self::inclusive_scan) that starts again wherever `heads` is not 0.
    fn segmented_inclusive_scan<H: Integer>(
        &self,
        heads: &impl Algorithms<H>,
        operator: impl for<'e> Fn(Expr<'e, T>, Expr<'e, T>) -> Expr<'e, T>,
    ) -> Result<Buffer<T>> {
        let (values, heads) = segments(self.values(), heads.values());
        scan(&values, Some(heads), None, Combine::With(&on_nodes(operator)))
    }

    /// How often each number from 0 to `bins - 1` occurs. Any other is an error, which arrives as that
    /// of a [`gather`](crate::Rearrange) does. Map other values to their bins first.
    fn histogram(&self, bins: usize) -> Result<Buffer<u64>>
    where
        T: Integer,
    {
        histogram::histogram(&self.values(), bins)
    }
}

/// `values`, checked against the length of `heads`, and whether each begins a segment.
fn segments<T: Scalar, H>(values: Values<T>, heads: Values<H>) -> (Values<T>, Node) {
    (
        Values::new(values.domain.join(&heads.domain), values.node),
        Node::test("$0 != 0", &[&heads.node]),
    )
}

impl<T: Scalar> Algorithms<T> for Buffer<T> {
    fn values(&self) -> Values<T> {
        Values::of(self)
    }
}

impl<T: Scalar> Algorithms<T> for Values<T> {
    fn values(&self) -> Self {
        self.clone()
    }
}

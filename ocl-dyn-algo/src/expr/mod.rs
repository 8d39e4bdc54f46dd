//! Expressions that a closure builds, and a kernel computes.

mod functions;
mod node;
mod operators;

use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;

pub(crate) use self::node::{Kind, MAX_DEPTH, Node};
pub(crate) use self::sealed::AsNode;
use crate::scalar::Value;

/// A value of type `T` in a kernel.
///
/// A closure gets these and combines them. It runs once, on the host, and the device then computes
/// what it has written down, for each element.
///
/// ```
/// use ocl_dyn_algo::prelude::*;
///
/// fn leaky(x: Expr<f32>, slope: f32) -> Expr<f32> {
///     x.lt(0.0).select(x * slope, x)
/// }
/// # let context = ocl_dyn::Context::builder().build()?;
/// # let queue = ocl_dyn::Queue::new(&context, context.devices()[0], None)?;
/// # let x = ocl_dyn::Buffer::builder().queue(queue).copy_host_slice(&[-2.0, 3.0]).build()?;
/// assert_eq!(x.values().map(|x| leaky(x, 0.5)).collect()?.to_vec()?, [-1.0, 3.0]);
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
///
/// Either side of an operator may be a plain number. Those are arguments of the kernel, so other
/// numbers need no new build. Rust has no way to overload `<` or `if`, so write [`lt`](Self::lt) and
/// [`select`](Self::select).
///
/// Integers wrap, and a shift's count is taken modulo the width. `x / 0` is 0, and `x % 0` is `x`.
///
/// Types do not mix without a [`cast`](Self::cast):
///
/// ```compile_fail,E0277
/// # use ocl_dyn_algo::prelude::*;
/// fn mixed<'e>(a: Expr<'e, f32>, b: Expr<'e, u32>) -> Expr<'e, f32> {
///     a + b
/// }
/// ```
///
/// And a value cannot leave its closure:
///
/// ```compile_fail,E0521
/// # use ocl_dyn_algo::prelude::*;
/// fn keep(x: &ocl_dyn::Buffer<f32>) {
///     let mut kept = None;
///     x.values().map(|x| *kept.insert(x));
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Expr<'e, T> {
    arena: &'e Arena,
    index: usize,
    ty: PhantomData<T>,
}

/// The nodes of one closure's expressions. It lets those be `Copy`.
#[derive(Default)]
pub struct Arena(RefCell<Vec<Node>>);

impl Arena {
    pub(crate) fn expr<T>(&self, node: Node) -> Expr<'_, T> {
        let mut nodes = self.0.borrow_mut();
        nodes.push(node);
        Expr { arena: self, index: nodes.len() - 1, ty: PhantomData }
    }
}

/// What `function` makes of `value`.
pub(crate) fn apply<T, U: Value>(value: &Node, function: impl FnOnce(Expr<T>) -> Expr<U>) -> Node {
    let arena = Arena::default();
    function(arena.expr(value.clone())).node_in(&arena)
}

/// An [`Expr`] of type `T`, or a plain `T`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither `{T}` nor an expression of it",
    note = "convert an expression with `cast`"
)]
pub trait Operand<T>: sealed::AsNode<T> {}

impl<T: Value> Operand<T> for T {}
impl<T: Value> Operand<T> for Expr<'_, T> {}

mod sealed {
    pub trait AsNode<T>: Copy {
        /// Its node, for an expression of `arena`.
        fn node_in(self, arena: &super::Arena) -> super::Node;
    }
}

impl<T: Value> AsNode<T> for T {
    fn node_in(self, _: &Arena) -> Node {
        Node::constant(self)
    }
}

impl<T: Value> AsNode<T> for Expr<'_, T> {
    fn node_in(self, arena: &Arena) -> Node {
        // That of an outer closure would read its buffers at the indices of the inner sequence.
        if std::ptr::eq(self.arena, arena) { self.node() } else { Node::foreign(T::TY) }
    }
}

impl<T> Expr<'_, T> {
    fn node(self) -> Node {
        self.arena.0.borrow()[self.index].clone()
    }
}

impl<T> fmt::Debug for Expr<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Expr<{}>", std::any::type_name::<T>())
    }
}

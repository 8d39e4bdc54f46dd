//! Safe map, reduce, scan, sort and filter for the buffers of [`ocl_dyn`].
//!
//! ```
//! use ocl_dyn::{Buffer, Context, Queue};
//! use ocl_dyn_algo::prelude::*;
//!
//! let context = Context::builder().build()?;
//! let queue = Queue::new(&context, context.devices()[0], None)?;
//! let x = Buffer::builder().queue(queue).copy_host_slice(&[3u32, 1, 2]).build()?;
//!
//! x.sort()?;
//! let starts = x.exclusive_sum()?;
//! assert_eq!(starts.to_vec()?, [0, 1, 3]);
//! assert_eq!(x.zip(&starts).map(|a, b| a * 10 + b).sum()?, 64);
//! # Ok::<(), ocl_dyn::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Sum, scan, filter, count, zip | [`Algorithms`] |
//! | Write an operator or a predicate | [`Expr`] |
//! | Sort | [`Sort`] |
//! | Gather and scatter | [`Rearrange`] |
//! | Make numbers | [`Philox`], [`Values::indices`] |
//!
//! Work goes to the default queue of the first buffer. Only a method that gives a value or a length
//! waits for the device, and each of those has an async form.
#![cfg_attr(docsrs, feature(doc_cfg))]

mod algorithms;
mod answer;
mod expr;
mod filter;
mod histogram;
mod launch;
mod random;
mod rearrange;
mod reduce;
mod scalar;
mod scan;
mod sort;
mod values;
mod zip;

pub use algorithms::Algorithms;
pub use answer::Pending;
pub use expr::{Expr, Operand};
pub use launch::scratch_pool;
#[doc(hidden)]
pub use launch::{Layout, force_layout};
pub use random::Philox;
pub use rearrange::Rearrange;
pub use scalar::{Bits, Float, Integer, Scalar, Value};
pub use sort::Sort;
pub use values::Values;
pub use zip::Zip;

/// The traits that give buffers their methods, and the types that closures name.
pub mod prelude {
    pub use crate::{Algorithms, Expr, Philox, Rearrange, Sort, Values};
}

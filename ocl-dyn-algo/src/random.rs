//! Random numbers that are a function of their index.

use ocl_dyn::Queue;

use crate::Values;
use crate::expr::Node;
use crate::scalar::{Scalar, Ty};
use crate::values::Domain;

/// The generator Philox4x32-10. The same settings give the same numbers on every device. It is not for
/// secrets.
///
/// ```
/// use ocl_dyn_algo::prelude::*;
/// # let context = ocl_dyn::Context::builder().build()?;
/// # let queue = ocl_dyn::Queue::new(&context, context.devices()[0], None)?;
///
/// let [x, y] = [0, 1].map(|stream| Philox::new(42).stream(stream).values::<f32>(&queue, 40_000));
/// let inside = x.zip(&y).count(|x, y| (x * x + y * y).lt(1.0))?;
/// assert!((inside as f64 / 10_000.0 - std::f64::consts::PI).abs() < 0.05);
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "it makes no numbers until `values`"]
pub struct Philox {
    seed: u64,
    stream: u64,
    block: u64,
}

impl Philox {
    /// The generator whose key is `seed`.
    pub fn new(seed: u64) -> Self {
        Self { seed, stream: 0, block: 0 }
    }

    /// Another sequence for the same seed. `stream` is the high half of the counter.
    pub fn stream(self, stream: u64) -> Self {
        Self { stream, ..self }
    }

    /// Starts at this block of 128 bits. `block` is the low half of the counter.
    pub fn start_at_block(self, block: u64) -> Self {
        Self { block, ..self }
    }

    /// `len` numbers that are spread evenly: integers over their whole range, and floats from 0 to
    /// below 1. A number takes two words of a block if it has 64 bits, and otherwise one.
    pub fn values<T: Scalar>(self, queue: &Queue, len: usize) -> Values<T> {
        let [seed, stream, block] = [self.seed, self.stream, self.block].map(Node::constant);
        let settings = [&seed, &stream, &block];
        let bits = match size_of::<T>() {
            8 => Node::code(Ty::ULONG, "philox($0, $1, $2 + i / 2, i & 1)", &settings),
            _ => {
                Node::code(Ty::UINT, "philox($0, $1, $2 + i / 4, i & 2) >> (i & 1) * 32", &settings)
            }
        };
        let node = match T::TY {
            Ty::HALF => Node::code(Ty::FLOAT, "($0 >> 21) * 0x1p-11f", &[&bits]),
            Ty::FLOAT => Node::code(Ty::FLOAT, "($0 >> 8) * 0x1p-24f", &[&bits]),
            Ty::DOUBLE => Node::code(Ty::DOUBLE, "($0 >> 11) * 0x1p-53", &[&bits]),
            _ => bits,
        };
        Values::new(Domain::new(Some(queue), len), node.cast(T::TY))
    }
}

//! Elements that are computed when they are needed.

use std::marker::PhantomData;

use ocl_dyn::core::{Error, Mem};
use ocl_dyn::{Buffer, Queue, Result};

use crate::expr::{Expr, Node, apply};
use crate::launch::{Argument, Device, Source, template};
use crate::scalar::Scalar;

/// A sequence of `T` that is not stored. It has the methods of [`Algorithms`](crate::Algorithms).
///
/// Each of those computes it inside its own kernel, from what the buffers hold at that time. A mistake
/// such as zipping buffers of different lengths is that method's error.
#[derive(Clone)]
#[must_use = "nothing is computed until a method such as `collect` or `sum`"]
pub struct Values<T> {
    pub(crate) domain: Domain,
    pub(crate) node: Node,
    element: PhantomData<T>,
}

/// The queue and the length of a sequence, or what is wrong with that.
#[derive(Clone, Debug)]
pub(crate) struct Domain {
    queue: Option<Queue>,
    len: std::result::Result<usize, String>,
}

impl Domain {
    pub fn new(queue: Option<&Queue>, len: usize) -> Self {
        Self {
            queue: queue.cloned(),
            len: if len == 0 {
                Err("its length is 0; handle an empty input on the host".into())
            } else {
                Ok(len)
            },
        }
    }

    /// That of both together. The other's queue is not used.
    pub fn join(&self, other: &Self) -> Self {
        let len = match (self.len.clone(), other.len.clone()) {
            (Ok(own), Ok(other)) if own != other => {
                Err(format!("its parts have {own} and {other} elements"))
            }
            (own, other) => own.and(other),
        };
        Self { queue: self.queue.clone(), len }
    }

    pub fn len(&self) -> Result<usize> {
        Ok(self.len.clone().map_err(|problem| Error::invalid("an algorithm's input", problem))?)
    }

    pub fn get(&self) -> Result<(Device<'_>, usize)> {
        Ok((Device::of(self.queue.as_ref())?, self.len()?))
    }
}

impl<T> std::fmt::Debug for Values<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Values").field(&self.domain).finish()
    }
}

impl Values<u64> {
    /// The numbers from 0 to `len - 1`.
    pub fn indices(queue: &Queue, len: usize) -> Self {
        Self::new(Domain::new(Some(queue), len), Node::index())
    }
}

impl<T: Scalar> Values<T> {
    pub(crate) fn new(domain: Domain, node: Node) -> Self {
        Self { domain, node, element: PhantomData }
    }

    pub(crate) fn of(buffer: &Buffer<T>) -> Self {
        Self::new(
            Domain::new(buffer.default_queue(), buffer.len()),
            Node::load(T::TY, buffer, &Node::index()),
        )
    }

    /// What `function` makes of each element.
    pub fn map<U: Scalar>(&self, function: impl FnOnce(Expr<T>) -> Expr<U>) -> Values<U> {
        Values::new(self.domain.clone(), apply(&self.node, function))
    }

    /// Stores the elements in a new buffer.
    pub fn collect(&self) -> Result<Buffer<T>> {
        let (device, len) = self.domain.get()?;
        device.buffer(collect(device, len, &self.node)?)
    }

    /// Stores the elements in a buffer of their length. It may be one that they are computed from.
    pub fn write_to(&self, target: &Buffer<T>) -> Result<()> {
        let (device, len) = self.domain.get()?;
        check_target("write_to", target, len)?;
        let source = map_source(device, &self.node)?;
        match source
            .overlapping(target)
            .map(|input| input == target.as_core())
            .reduce(|a, b| a && b)
        {
            Some(false) => {
                device.copy(&collect(device, len, &self.node)?, target, len * size_of::<T>())
            }
            None if target.size() == len * size_of::<T>() => {
                map(device, len, source, Argument::Output(target))
            }
            _ => map(device, len, source, Argument::Memory(Some(target))),
        }
    }
}

/// Refuses a buffer that kernels may not write, or that has not `len` elements.
pub(crate) fn check_target<T: ocl_dyn::OclPrm>(
    call: &str,
    target: &Buffer<T>,
    len: usize,
) -> Result<()> {
    let problem = match target.len() {
        _ if target.mem_flags().contains(ocl_dyn::MemFlags::READ_ONLY) => {
            "the buffer is read-only".into()
        }
        own if own != len => format!("a buffer has {own} elements, and needs {len}"),
        _ => return Ok(()),
    };
    Err(Error::invalid(call, problem).into())
}

/// New memory with the `len` values of `node`.
pub(crate) fn collect(device: Device<'_>, len: usize, node: &Node) -> Result<Mem> {
    let output = device.memory(len, node.ty.size())?;
    map(device, len, map_source(device, node)?, Argument::Output(&output)).map(|()| output)
}

/// A GPU needs several loads in flight from each work-item.
fn items(device: Device<'_>) -> usize {
    if device.is_serial() { 1 } else { 8 }
}

fn map_source(device: Device<'_>, node: &Node) -> Result<Source> {
    let mut source = Source::default();
    source.define("OUTPUT", node.ty.name()).define("ITEMS", items(device));
    source.function_of_its_own_type("Item", "fetch(size_t i", std::slice::from_ref(node))?;
    Ok(source)
}

/// `output` has room for `len` elements.
fn map(device: Device<'_>, len: usize, source: Source, output: Argument<'_>) -> Result<()> {
    let kernel = device.prepare(template!("map" in "map.cl"), source, device.free_group)?;
    // SAFETY: the kernel fetches and stores only the first `len` elements.
    unsafe {
        kernel.launch(
            len.div_ceil(device.free_group * items(device)),
            &[output, Argument::Number(len)],
            None,
        )
    }
}

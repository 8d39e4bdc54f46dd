//! Moving elements of any type by their indices.

use ocl_dyn::core::{Error, Mem};
use ocl_dyn::{Buffer, MemFlags, OclPrm, Result};

use crate::Algorithms;
use crate::expr::Node;
use crate::launch::{Argument, Bounds, Device, Source, template};
use crate::scalar::{Integer, Ty};
use crate::values::{Domain, check_target, collect};

/// Gather and scatter, for buffers of any elements.
///
/// An index out of range is a [`KernelFault`](ocl_dyn::KernelFault). Nothing waits for it: it is the
/// error of the next wait for the result, for anything computed from that, or for the queue.
pub trait Rearrange<T: OclPrm> {
    /// A new buffer whose element `i` is `self[indices[i]]`.
    fn gather<I: Integer>(&self, indices: &impl Algorithms<I>) -> Result<Buffer<T>>;

    /// Stores `self[i]` in `target[indices[i]]`. Of the elements that have the same index, any one is
    /// stored.
    fn scatter<I: Integer>(&self, indices: &impl Algorithms<I>, target: &Buffer<T>) -> Result<()>;
}

impl<T: OclPrm> Rearrange<T> for Buffer<T> {
    fn gather<I: Integer>(&self, indices: &impl Algorithms<I>) -> Result<Buffer<T>> {
        let (device, indices) = (Device::of(self.default_queue())?, indices.values());
        device.buffer(gather(device, self, indices.domain.len()?, &indices.node)?)
    }

    fn scatter<I: Integer>(&self, indices: &impl Algorithms<I>, target: &Buffer<T>) -> Result<()> {
        let indices = indices.values();
        let domain = Domain::new(self.default_queue(), self.len()).join(&indices.domain);
        let (device, len) = domain.get()?;
        check_target("scatter", target, target.len())?;
        let bounds =
            Bounds { method: "scatter", name: "target", len: target.len(), is_write: true };
        let mut movement =
            Movement { len, index: indices.node, condition: Node::literal(Ty::Bool, 1), bounds };

        // What the target shares memory with is copied first, so that no store changes it.
        let part = part_size::<T>(&[self, target]);
        let is_torn = part != size_of::<T>() || part > 8;
        if is_torn || movement.source()?.overlapping(target).next().is_some() {
            let stored = collect(device, len, &movement.index)?;
            movement.index = Node::load(movement.index.ty, &stored, &Node::index());
        }
        let mut from = self.as_core().clone();
        if from.overlaps(target) {
            from = device.memory(len, size_of::<T>())?;
            device.copy(self, &from, from.size())?;
        }
        // Elements that take several stores would mix, so they first agree on one for each place.
        if is_torn {
            let numbers = Node::index().cast(Ty::for_counting(len));
            let (ty, size) = (numbers.ty, numbers.ty.size());
            let winners = device.memory(target.len(), size)?;
            movement.launch(
                device,
                &collect(device, len, &numbers)?,
                Argument::Memory(Some(&winners)),
                [size, 1],
            )?;
            let last = Node::constant(target.len() as u64 - 1);
            let place =
                Node::code(Ty::ULONG, "min($0, $1)", &[&movement.index.cast(Ty::ULONG), &last]);
            movement.condition = Node::test("$0 == i", &[&Node::load(ty, &winners, &place)]);
        }
        movement.launch(
            device,
            &from,
            Argument::Memory(Some(target)),
            [part, size_of::<T>() / part],
        )
    }
}

/// New memory with the elements of `from` at the `len` values of `index`.
pub(crate) fn gather<T: OclPrm>(
    device: Device<'_>,
    from: &Buffer<T>,
    len: usize,
    index: &Node,
) -> Result<Mem> {
    let bounds = Bounds { method: "gather", name: "source", len: from.len(), is_write: false };
    let movement =
        Movement { len, index: index.clone(), condition: Node::literal(Ty::Bool, 1), bounds };
    let (output, part) = (device.memory(len, size_of::<T>())?, part_size::<T>(&[from]));
    movement
        .launch(device, from, Argument::Output(&output), [part, size_of::<T>() / part])
        .map(|()| output)
}

/// The bytes of the widest integer or vector, as which the elements of `buffers` can be moved.
pub(crate) fn part_size<T>(buffers: &[&Mem]) -> usize {
    let is_of_host = buffers.iter().any(|it| it.mem_flags().contains(MemFlags::USE_HOST_PTR));
    1 << (size_of::<T>() | if is_of_host { align_of::<T>() } else { 16 } | 16).trailing_zeros()
}

/// A gather or a scatter of `len` elements.
struct Movement {
    len: usize,
    index: Node,
    /// Whether a scatter stores the element.
    condition: Node,
    bounds: Bounds,
}

impl Movement {
    fn source(&self) -> Result<Source> {
        let mut source = Source::default();
        let item = [self.condition.clone(), self.index.cast(Ty::ULONG)];
        source.function_of_its_own_type("Item", "fetch(size_t i", &item)?;
        Ok(source)
    }

    /// An element is `parts` parts of `part` bytes. The indexed side has as many as `bounds` says, and
    /// the other `len`.
    fn launch(
        &self,
        device: Device<'_>,
        from: &Mem,
        to: Argument<'_>,
        [part, parts]: [usize; 2],
    ) -> Result<()> {
        if from.mem_flags().contains(MemFlags::WRITE_ONLY) {
            return Err(Error::invalid(self.bounds.method, "the buffer is write-only").into());
        }
        let mut source = self.source()?;
        source
            .define("PART", if part == 16 { "uint4" } else { Ty::unsigned(part).name() })
            .define("PARTS", parts);
        source.define("GATHERS", !self.bounds.is_write);
        let arguments = [
            to,
            Argument::Memory(Some(from)),
            Argument::Number(self.len),
            Argument::Number(self.bounds.len),
        ];
        let kernel =
            device.prepare(template!("rearrange" in "rearrange.cl"), source, device.free_group)?;
        // SAFETY: the kernel moves only `len` elements, and tests each index against the bounds.
        unsafe {
            kernel.launch(self.len.div_ceil(device.free_group), &arguments, Some(self.bounds))
        }
    }
}

//! Filters and partitions: a scan counts the elements that are kept, and so gives each its place.

use ocl_dyn::core::Mem;
use ocl_dyn::{Buffer, Result};

use crate::Values;
use crate::answer::Answer;
use crate::expr::Node;
use crate::launch::Device;
use crate::reduce::Operator;
use crate::scalar::{Scalar, Ty};
use crate::scan::{Scan, Store};
use crate::values::{Domain, collect};

/// Stores the values that are kept, and after them the others if `keeps_rest`. The answer is how many were
/// kept, and `finish` gets that with the memory.
fn split<R>(
    domain: &Domain,
    [value, is_kept]: [&Node; 2],
    keeps_rest: bool,
    finish: impl FnOnce(Device<'_>, Mem, usize) -> Result<R> + Send + Sync + 'static,
) -> Result<Answer<R>> {
    let (device, len) = domain.get()?;
    let ty = Ty::for_counting(len);
    let variable = |name| Node::variable(ty, name);
    let (kept, rank) = (Node::variable(Ty::Bool, "item.f0"), variable("after.f0 - 1"));
    // If another thread changes the input between the launches, the counts disagree.
    let inside = |place| {
        Node::code(ty, "min($0, $1)", &[&variable(place), &Node::constant(len - 1).cast(ty)])
    };
    let always = Node::literal(Ty::Bool, 1);
    let (condition, place) = if keeps_rest {
        (always, kept.select(&rank, &inside("total.f0 + i - after.f0")))
    } else if device.is_serial() {
        // A processor cannot predict the branch. So it stores what it drops, in a place of the tile's own
        // after the kept elements.
        (always, kept.select(&rank, &inside("total.f0 + first - (first > 0 ? carry.f0 : 0)")))
    } else {
        (kept, rank)
    };
    let store = Store { condition, place, value: Node::variable(value.ty, "item.f1") };
    let scan = Scan {
        device,
        len,
        items: &[is_kept.cast(ty), value.clone()],
        operator: &Operator::sum(ty),
    };
    let count = device.memory(1, size_of::<u64>())?;
    let (output, queue) = (scan.store(&store, Some(&count))?, device.queue.clone());
    Answer::new(device, count, 1, move |[count, _]| {
        finish(Device::new(&queue)?, output, count as usize)
    })
}

/// The first `count` elements of `memory`. A few are copied, so that they do not keep it all.
fn first<T: Scalar>(device: Device<'_>, memory: Mem, count: usize) -> Result<Buffer<T>> {
    let bytes = count * size_of::<T>();
    if bytes >= memory.size() / 4 {
        return device.buffer(memory.truncated::<T>(count)?);
    }
    let copy = device.memory(bytes, 1)?;
    device.copy(&memory, &copy, bytes).and_then(|()| device.buffer(copy))
}

pub(crate) fn filter<T: Scalar>(
    domain: &Domain,
    value: &Node,
    is_kept: &Node,
) -> Result<Answer<Option<Buffer<T>>>> {
    split(domain, [value, is_kept], false, |device, memory, count| {
        (count != 0).then(|| first(device, memory, count)).transpose()
    })
}

pub(crate) fn partition<T: Scalar>(
    values: &Values<T>,
    is_first: &Node,
) -> Result<Answer<(Buffer<T>, usize)>> {
    split(&values.domain, [&values.node, is_first], true, |device, memory, count| {
        Ok((device.buffer(memory)?, count))
    })
}

pub(crate) fn unique<T: Scalar>(values: &Values<T>) -> Result<Answer<Buffer<T>>> {
    let ((device, len), ty) = (values.domain.get()?, T::TY.bits());
    let stored =
        values.node.buffer().cloned().map_or_else(|| collect(device, len, &values.node), Ok)?;
    let [own, earlier] =
        ["i", "i - (i > 0)"].map(|at| Node::load(ty, &stored, &Node::variable(Ty::ULONG, at)));
    split(&values.domain, [&own, &Node::test("i == 0 | $0 != $1", &[&own, &earlier])], false, first)
}

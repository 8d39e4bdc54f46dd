//! Counting how often each index occurs.

use ocl_dyn::core::Error;
use ocl_dyn::{Buffer, Result};

use crate::Values;
use crate::launch::{Argument, Bounds, Source, template};
use crate::scalar::{Integer, Ty};

/// The elements that a work-item loads before it counts them.
const ITEMS: usize = 8;

pub(crate) fn histogram<T: Integer>(indices: &Values<T>, bins: usize) -> Result<Buffer<u64>> {
    let (device, len) = indices.domain.get()?;
    if bins == 0 {
        return Err(Error::invalid("histogram", "it needs at least one bin").into());
    }
    // Less local memory lets more work-groups run at once.
    let local_bins = if bins <= 1024 { 1024 } else { device.local_bytes / 4 - 64 };
    let mut source = Source::default();
    source.define("ITEMS", ITEMS).define("LOCAL_BINS", local_bins);
    source.function_of_its_own_type("Item", "fetch(size_t i", &[indices.node.cast(Ty::ULONG)])?;
    let (counts, run) =
        (device.memory(bins, size_of::<u64>())?, device.run_length(len, ITEMS * device.group()));
    let [len_argument, run_argument, bound] = [len, run, bins].map(Argument::Number);
    let arguments = [Argument::Memory(Some(&counts)), len_argument, run_argument, bound];
    let bounds = Bounds { method: "histogram", name: "bins", len: bins, is_write: true };
    let kernel =
        device.prepare(template!("histogram" in "histogram.cl"), source, device.group())?;
    // SAFETY: the kernel fetches only the first `len` indices, and tests each against the bins.
    unsafe { kernel.launch(len.div_ceil(run), &arguments, Some(bounds)) }?;
    device.buffer(counts)
}

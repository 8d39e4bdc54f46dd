//! What it costs that new buffers read as zeros.

use std::time::Duration;

use ocl_dyn::Buffer;

use crate::Result;
use crate::measure::{header, medians, row, size_label};
use crate::rig::Rig;

/// Makes a buffer, writes its first element or all of it, waits, and drops it.
pub fn run(_: &[String]) -> Result {
    let rig = Rig::open()?;
    header(&[
        "µs",
        "One element, zeroed",
        "One element, uninitialized",
        "Whole copy, zeroed",
        "Whole copy, uninitialized",
    ]);
    for bytes in [4 << 10, 1 << 20, 16 << 20, 256 << 20] {
        let builder = || Buffer::<u8>::builder().queue(rig.queue.clone()).len(bytes);
        let source = builder().fill_val(1).build()?;
        let round = |zeroed: bool, len: usize| -> Result {
            // SAFETY: nothing reads the buffer.
            let buffer = if zeroed { builder() } else { unsafe { builder().uninitialized() } };
            let buffer = buffer.build()?;
            source.copy(&buffer, None, Some(len)).enq()?;
            Ok(rig.queue.finish()?)
        };
        let times = medians(
            Duration::from_millis(300),
            [
                &mut || round(true, 1),
                &mut || round(false, 1),
                &mut || round(true, bytes),
                &mut || round(false, bytes),
            ],
        )?;
        row(&size_label(bytes), &times);
    }
    Ok(())
}

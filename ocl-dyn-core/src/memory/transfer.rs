//! The one form of every read and write of host memory: of a buffer, a box, an image or shared memory.

use std::ffi::c_void;
use std::ops::Range;
use std::sync::Arc;

use crate::base::{MemFlags, Result};
use crate::device::Context;
use crate::device::handle::Raw;
use crate::order::enqueue::{Access, Call, Label};
use crate::order::{Event, Submission};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Read,
    Write,
}

/// A box of host memory that is not empty.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    pub(crate) start: Raw,
    /// The bytes that are never cut apart, such as those of a pixel.
    pub(crate) unit: usize,
    /// The units in a row, the rows and the slices.
    pub(crate) size: [usize; 3],
    /// The bytes from one row to the next, and from one slice to the next.
    pub(crate) pitches: [usize; 2],
}

/// What one call of the driver moves: all of a transfer, or a box inside it.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    /// Where it starts in the transfer, and its size, in units, rows and slices.
    pub(crate) tile: [[usize; 3]; 2],
    pub(crate) host: *mut c_void,
    /// Whether the host's memory has no gaps. Otherwise it has the pitches of the transfer.
    pub(crate) is_packed: bool,
}

/// Makes the driver's calls for a part, and owns the objects that they name. The part's host memory must
/// be usable until those commands have ended.
pub(crate) type Issue = dyn Fn(&mut Call<'_>, Part) -> Result<()> + Send + Sync;

#[derive(Clone, Copy)]
pub(crate) struct Transfer<'a> {
    pub(crate) label: Label,
    pub(crate) direction: Direction,
    pub(crate) access: Access<'a>,
    pub(crate) host: Rows,
    /// Whether the other side is in the host's memory too, so that no bus is crossed.
    pub(crate) stays_on_host: bool,
}

/// What a transfer asks of staging, which is on the top floor and implements this.
pub(crate) trait Stage {
    /// Whether the other methods are worth asking.
    fn is_large(&self) -> bool;

    /// Makes a blocking transfer through pinned memory, or returns `None` to leave it to the driver.
    ///
    /// # Safety
    /// The host memory may be used in the transfer's direction until this returns.
    unsafe fn stage(&self, on: Submission<'_>, issue: &Issue) -> Result<Option<Event>>;

    /// Has another thread make the transfer in its turn, or returns `None` to leave it to the driver.
    ///
    /// # Safety
    /// The host memory may be used in the transfer's direction until the command has ended.
    unsafe fn start(&self, on: Submission<'_>, issue: Arc<Issue>) -> Result<Option<Event>>;

    /// Writes new memory that nothing else has yet, and blocks until the device has the data.
    ///
    /// # Safety
    /// The host memory may be read until this returns.
    unsafe fn load(&self, issue: &Issue) -> Result<()>;
}

impl Rows {
    /// The run of `bytes` at `start`.
    pub(crate) fn run(start: *mut c_void, bytes: usize) -> Self {
        Self { start: Raw(start), unit: 1, size: [bytes, 1, 1], pitches: [bytes; 2] }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.unit * self.size.iter().product::<usize>()
    }

    pub(crate) fn whole(&self) -> Part {
        Part { tile: [[0; 3], self.size], host: self.start.0, is_packed: false }
    }

    /// Whether a tile of this `size` has no gaps.
    pub(crate) fn is_packed(&self, [width, rows, slices]: [usize; 3]) -> bool {
        (rows == 1 || self.pitches[0] == width * self.unit)
            && (slices == 1 || self.pitches[1] == rows * width * self.unit)
    }

    /// Copies between a `tile` and `packed`, which holds it without gaps. Only `bytes` of that are used.
    ///
    /// # Safety
    /// The tile lies inside this box, and `bytes` inside the tile. Those may be read on the side that
    /// `direction` reads, and written on the other. `copy` acts as `copy_nonoverlapping` does.
    pub(crate) unsafe fn copy(
        &self,
        direction: Direction,
        [[x, y, z], size]: [[usize; 3]; 2],
        bytes: Range<usize>,
        packed: *mut u8,
        copy: unsafe fn(*const u8, *mut u8, usize),
    ) {
        let width = if self.is_packed(size) { bytes.end } else { size[0] * self.unit };
        let mut at = bytes.start;
        while at < bytes.end {
            let (row, column) = (at / width, at % width);
            let len = (width - column).min(bytes.end - at);
            let offset =
                (z + row / size[1]) * self.pitches[1] + (y + row % size[1]) * self.pitches[0];
            // SAFETY: the caller's promise.
            unsafe {
                let own = self.start.0.cast::<u8>().add(offset + x * self.unit + column);
                match direction {
                    Direction::Read => copy(packed.add(at), own, len),
                    Direction::Write => copy(own, packed.add(at), len),
                }
            }
            at += len;
        }
    }
}

impl Transfer<'_> {
    /// Enqueues it. With `blocking`, the driver is done with the host's memory when this returns.
    ///
    /// # Safety
    /// The host memory may be used in the transfer's direction until the command has ended.
    #[inline]
    pub(crate) unsafe fn enqueue(
        &self,
        on: Submission<'_>,
        blocking: bool,
        issue: impl Fn(&mut Call<'_>, Part) -> Result<()> + Clone + Send + Sync + 'static,
    ) -> Result<Event> {
        if self.is_large() {
            // SAFETY: the caller's promise.
            let staged = unsafe {
                if blocking {
                    self.stage(on, &issue)
                } else {
                    self.start(on, Arc::new(issue.clone()))
                }
            };
            if let Some(event) = staged? {
                return Ok(event);
            }
        }
        let host = self.host;
        on.enqueue_transfer(self.label, blocking, self.access, move |call| {
            issue(call, host.whole())
        })
    }
}

impl MemFlags {
    /// Whether an object with these flags lies in the host's memory.
    pub(crate) fn are_of_host_memory(self) -> bool {
        self.intersects(Self::USE_HOST_PTR | Self::ALLOC_HOST_PTR)
    }
}

impl Context {
    /// Whether a new object with `flags` gets its `bytes` sooner from a write. Given them at its creation,
    /// a device with its own memory first makes a copy on the host.
    pub(crate) fn loads_by_writing(&self, flags: MemFlags, bytes: usize) -> bool {
        let others = MemFlags::HOST_READ_ONLY | MemFlags::HOST_NO_ACCESS;
        bytes >= 256 << 10
            && flags.contains(MemFlags::COPY_HOST_PTR)
            && !(flags.are_of_host_memory() || flags.intersects(others))
            && matches!(self.device_ids(), [device] if matches!(device.host_unified_memory(), Ok(false)))
    }
}

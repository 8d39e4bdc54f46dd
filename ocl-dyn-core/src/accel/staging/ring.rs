//! A transfer cut into chunks that take turns in a few places of pinned memory.

use std::ops::Range;
use std::ptr;

use super::PinnedMem;
use super::copy_threads::CopyThreads;
use crate::base::Result;
use crate::device::handle::Raw;
use crate::device::{Context, DeviceId};
use crate::memory::buffer::{Direction, Transfer};
use crate::order::enqueue::Call;
use crate::order::{CommandQueue, Event};

/// Two chunks on their first leg and two on their second keep both the threads and the bus busy.
pub(super) const PLACES: usize = 4;
/// Smaller chunks leave gaps on the bus, and larger ones gain nothing.
pub(super) const MOST_RING_BYTES: usize = PLACES * (8 << 20);
pub(super) const FEWEST_RING_BYTES: usize = 64 << 10;
/// The first chunk's first leg and the last one's second overlap with nothing, so they are short.
const FEWEST_CHUNKS: usize = 8;
/// What one thread copies at a time.
const PIECE_BYTES: usize = 256 << 10;

impl Transfer<'_> {
    /// The `part` of it, counted from its start and cut off at its end.
    pub(super) fn part(&self, part: Range<usize>) -> Self {
        let bytes =
            self.bytes.start + part.start..self.bytes.start + part.end.min(self.bytes.len());
        Self { bytes, host: self.host.wrapping_add(part.start), ..*self }
    }
}

pub(super) struct Ring {
    threads: CopyThreads,
    memory: PinnedMem<u8>,
}

impl Ring {
    /// A ring of `bytes`, which are no fewer than [`FEWEST_RING_BYTES`].
    pub(super) fn new(
        context: &Context,
        device: DeviceId,
        bytes: usize,
        threads: usize,
    ) -> Result<Self> {
        // SAFETY: the memory is used only through raw pointers, and each piece is written first.
        let memory = unsafe { PinnedMem::uninitialized(context, device, bytes) }?;
        Ok(Self { threads: CopyThreads::new(threads.min(MOST_RING_BYTES / PIECE_BYTES)), memory })
    }

    /// Holds only chunks, so nothing can hold it up.
    pub(super) fn queue(&self) -> &CommandQueue {
        self.memory.queue()
    }

    /// Makes `transfer`. The driver never sees its host memory.
    ///
    /// # Safety
    /// The host memory may be used in the transfer's direction until this returns. After an error
    /// or a panic, the ring is not used again: chunks may still be on their way.
    pub(super) unsafe fn carry(&mut self, transfer: &Transfer<'_>) -> Result<()> {
        let (len, direction) = (transfer.bytes.len(), transfer.direction);
        let (memory, queue) = (self.memory.as_raw_slice(), self.memory.queue().raw_queue());
        let most = (memory.len() / PLACES).min(len.div_ceil(FEWEST_CHUNKS));
        let piece = PIECE_BYTES.min(1 << most.div_ceil(4).ilog2());
        let (chunk, per_chunk) = (most / piece * piece, most / piece);

        let (ring, host) = (Raw(memory.cast()), Raw(transfer.host.cast()));
        let at = |start: Raw, offset| start.0.cast::<u8>().wrapping_add(offset);
        let in_ring = move |offset| at(ring, offset % (PLACES * chunk));
        let job = self.threads.begin(per_chunk, move |index| {
            let offset = index * piece;
            let (from, to) = match direction {
                Direction::Read => (in_ring(offset), at(host, offset)),
                Direction::Write => (at(host, offset), in_ring(offset)),
            };
            // SAFETY: the piece lies inside the host's memory and inside its chunk's place. One
            // thread copies it, while the job lives and the device is not using that place.
            unsafe { ptr::copy_nonoverlapping(from, to, piece.min(len - offset)) };
        });
        let pieces = |index| index * per_chunk..len.div_ceil(piece).min((index + 1) * per_chunk);

        let send = |index: usize| {
            let part = transfer.part(index * chunk..(index + 1) * chunk);
            let part = Transfer { host: in_ring(index * chunk), ..part };
            let mut call = Call::new(queue, &[], true);
            // SAFETY: the chunk fits its place, which is left alone until the event has ended, and
            // is unmapped only by a later command of the same queue.
            call.run(&mut |call| unsafe { part.issue(call) })?;
            queue.flush().map(|()| call.into_event())
        };
        let mut events = [const { Event::null() }; PLACES];
        schedule(direction, len.div_ceil(chunk), |side, step, index| {
            match (side, step) {
                (Side::Host, Step::Begin) => job.offer(pieces(index)),
                (Side::Host, Step::End) => job.finish(pieces(index)),
                (Side::Bus, Step::Begin) => events[index % PLACES] = send(index)?,
                (Side::Bus, Step::End) => events[index % PLACES].wait_for()?,
            }
            Ok(())
        })
    }
}

/// The two legs of a chunk's way: between the host's memory and the ring, and over the bus.
#[derive(Clone, Copy)]
enum Side {
    Host,
    Bus,
}

#[derive(Clone, Copy)]
enum Step {
    Begin,
    End,
}

/// Takes `chunks` through both legs. A chunk begins only when the one that had its place has ended.
fn schedule(
    direction: Direction,
    chunks: usize,
    mut run: impl FnMut(Side, Step, usize) -> Result<()>,
) -> Result<()> {
    let (first, second) = match direction {
        Direction::Read => (Side::Bus, Side::Host),
        Direction::Write => (Side::Host, Side::Bus),
    };
    // Each step, and how many turns after its chunk's first it comes.
    let steps = [
        (second, Step::End, PLACES),
        (first, Step::Begin, 0),
        (first, Step::End, PLACES / 2),
        (second, Step::Begin, PLACES / 2),
    ];
    for turn in 0..chunks + PLACES {
        for (side, step, delay) in steps {
            if let Some(chunk) = turn.checked_sub(delay).filter(|&chunk| chunk < chunks) {
                run(side, step, chunk)?;
            }
        }
    }
    Ok(())
}

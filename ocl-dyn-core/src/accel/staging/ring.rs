//! A transfer cut into chunks that take turns in a few places of pinned memory.

use std::ptr;

use super::copy_threads::{CopyThreads, PIECES, bytes_of_piece};
use super::{PinnedMem, uncached};
use crate::base::tiles::Tiles;
use crate::base::{CommandQueueProperties, Result};
use crate::device::handle::Raw;
use crate::device::{Context, DeviceId};
use crate::memory::transfer::{Direction, Issue, Part, Rows};
use crate::order::enqueue::Call;
use crate::order::{CommandQueue, Event};

/// Two chunks on their first leg and two on their second keep both the threads and the bus busy.
pub(super) const PLACES: usize = 4;
/// Smaller chunks leave gaps on the bus, and larger ones take longer to pin.
pub(super) const MOST_RING_BYTES: usize = PLACES * (4 << 20);
pub(super) const FEWEST_RING_BYTES: usize = 32 << 10;
/// The first chunk's first leg and the last one's second overlap with nothing, so there are several.
/// More make a small transfer slower, since the bus is slow to reach memory that cores have just used.
const FEWEST_CHUNKS: usize = 4;

pub(super) struct Ring(PinnedMem<u8>);

impl Ring {
    /// A ring of `bytes`, which are no fewer than [`FEWEST_RING_BYTES`].
    pub(super) fn new(context: &Context, device: DeviceId, bytes: usize) -> Result<Self> {
        let queue = CommandQueue::new(context, device, CommandQueueProperties::empty())?;
        // SAFETY: the memory is used only through raw pointers, and each piece is written first.
        unsafe { PinnedMem::uninitialized(context, queue, bytes) }.map(Self)
    }

    /// Holds only this ring's chunks, so nothing can hold it up.
    pub(super) fn queue(&self) -> &CommandQueue {
        self.0.queue()
    }

    /// Each place begins at a multiple of any pixel's size.
    fn place_bytes(&self) -> usize {
        self.0.as_raw_slice().len() / PLACES / 256 * 256
    }

    /// The chunks of a transfer of `host`.
    pub(super) fn chunks(&self, host: &Rows) -> Tiles {
        let bytes =
            self.place_bytes().min(host.bytes().div_ceil(FEWEST_CHUNKS).next_multiple_of(4096));
        Tiles::new(host.size, bytes / host.unit)
    }

    /// Moves the [`chunks`](Self::chunks) from `first` on. The driver never sees the host's memory.
    ///
    /// # Safety
    /// The host memory may be used in this direction until this returns. After an error or a panic, the
    /// ring is not used again: chunks may still be on their way.
    pub(super) unsafe fn carry(
        &mut self,
        threads: &CopyThreads,
        direction: Direction,
        host: Rows,
        first: usize,
        issue: &Issue,
    ) -> Result<()> {
        let (chunks, place_bytes, ring) =
            (self.chunks(&host), self.place_bytes(), Raw(self.0.as_raw_slice().cast()));
        let place = move |index: usize| ring.get().wrapping_byte_add(index % PLACES * place_bytes);
        // A write that goes round the ring pushes its chunks out of the cores' caches by itself.
        let is_short_write = direction == Direction::Write && host.bytes() <= MOST_RING_BYTES;
        let copy = if is_short_write { uncached::copy } else { ptr::copy_nonoverlapping };
        let job = threads.begin(move |piece| {
            let (index, piece) = (piece / PIECES, piece % PIECES);
            let tile @ [_, size] = chunks.get(first + index);
            let bytes = Rows { size, ..host }.bytes();
            // SAFETY: the piece lies inside the host's memory and inside its chunk's place. One
            // thread copies it, while the job lives and the device is not using that place.
            unsafe {
                host.copy(direction, tile, bytes_of_piece(piece, bytes), place(index).cast(), copy)
            };
        });
        let pieces = |index| index * PIECES..(index + 1) * PIECES;

        let queue = self.queue().raw_queue();
        let send = |index: usize| {
            // The place is left alone until the event has ended, and is unmapped only by a later
            // command of the same queue.
            let part =
                Part { tile: chunks.get(first + index), host: place(index), is_packed: true };
            let mut call = Call::new(queue, &[], true);
            call.run(&mut |call| issue(call, part))?;
            queue.flush().map(|()| call.into_event())
        };
        let mut events = [const { Event::null() }; PLACES];
        schedule(direction, chunks.count() - first, |side, step, index| {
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

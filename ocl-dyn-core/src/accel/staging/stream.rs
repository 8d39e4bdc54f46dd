//! What a stream of chunks needs of staging: the choice of its way, and quick copies.

use super::copy_threads::{PIECES, bytes_of_piece};
use super::route::Route;
use super::settings::When;
use super::{Staging, uncached};
use crate::base::{OclPrm, Result};
use crate::device::handle::Raw;
use crate::order::CommandQueue;

/// From here on, several threads copy a chunk sooner than one.
const SHARED_BYTES: usize = 512 << 10;

/// How chunks of ordinary memory best travel to and from a device, while it computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StreamWay {
    /// Each in [pinned memory](super::PinnedMem) of its own.
    Pinned,
    /// By reads and writes, which are [staged](Staging).
    Staged,
    /// By reads and writes that are left to the driver.
    Plain,
}

impl CommandQueue {
    /// The way for chunks of `bytes`, under the context's [`Staging`].
    pub fn stream_way(&self, bytes: usize) -> Result<StreamWay> {
        let route = Route::of(self.as_context(), self.device_id())?;
        let (limit, is_staged) = (route.settings.pinned_bytes, route.suits_size(bytes));
        // Without staging, only pinned memory travels while the host goes on.
        let pins = bytes <= limit / 4 || (!is_staged && limit >= Staging::auto().pinned_bytes);
        Ok(if pins && route.discrete {
            StreamWay::Pinned
        } else if is_staged {
            StreamWay::Staged
        } else {
            StreamWay::Plain
        })
    }

    /// Like `to.copy_from_slice(from)` for memory that the device is about to read, with the threads of [`Staging`] where those are quicker.
    ///
    /// # Panics
    /// If the lengths differ.
    pub fn copy_on_host<T: OclPrm>(&self, from: &[T], to: &mut [T]) -> Result<()> {
        assert_eq!(from.len(), to.len(), "the slices differ in length");
        let (route, bytes) = (Route::of(self.as_context(), self.device_id())?, size_of_val(from));
        // A device without memory of its own needs the cores itself.
        if bytes < SHARED_BYTES || !route.discrete || route.settings.when == When::Never {
            to.copy_from_slice(from);
            return Ok(());
        }
        let (from, to) = (Raw(from.as_ptr().cast_mut().cast()), Raw(to.as_mut_ptr().cast()));
        let job = route.threads().begin(move |piece| {
            let part = bytes_of_piece(piece, bytes);
            let [from, to] = [from, to].map(|it| it.get().cast::<u8>().wrapping_add(part.start));
            // SAFETY: the piece lies inside both slices. One thread copies it, while the job lives.
            unsafe { uncached::copy(from, to, part.len()) };
        });
        job.offer(0..PIECES);
        job.finish(0..PIECES);
        Ok(())
    }
}

//! The builder of an `unsafe` map of a buffer.

use super::MemMap;
use crate::MapFuture;
use crate::buffer::{BufferCmd, BufferCmdKind};
use crate::core::{MapMode, Submission};
use crate::schedule::{no_queue, schedule_methods};
use crate::{Buffer, Error, MapFlags, MemFlags, OclPrm, Result};

const CALL: &str = "BufferMapCmd::enq";

/// A map of a buffer, from [`Buffer::map`]. [`Buffer::map_read`] and its siblings are the safe way.
#[derive(Debug)]
#[must_use = "nothing is enqueued until `enq`"]
pub struct BufferMapCmd<'c, T: OclPrm> {
    cmd: BufferCmd<'c, T>,
    flags: MapFlags,
    len: Option<usize>,
}

impl<T: OclPrm> Buffer<T> {
    /// Starts an `unsafe` map. [`map_read`](Self::map_read) and its siblings are the safe way.
    pub fn map<'c>(&'c self) -> BufferMapCmd<'c, T> {
        self.cmd().map()
    }
}

impl<'c, T: OclPrm> BufferCmd<'c, T> {
    /// Maps the elements from the [offset](Self::offset) on, as [`Buffer::map`] does.
    pub fn map(self) -> BufferMapCmd<'c, T> {
        let cmd = self.choose(BufferCmdKind::Unspecified);
        BufferMapCmd { cmd, flags: MapFlags::empty(), len: None }
    }
}

impl<'c, T: OclPrm> BufferMapCmd<'c, T> {
    /// Adds to what the host will do. With no flag at all, it may do all that the buffer allows.
    pub fn flags(self, flags: MapFlags) -> Self {
        Self { flags: self.flags | flags, ..self }
    }

    /// The host will read.
    pub fn read(self) -> Self {
        self.flags(MapFlags::READ)
    }

    /// The host will write.
    pub fn write(self) -> Self {
        self.flags(MapFlags::WRITE)
    }

    /// The host will write every element, so their old values are not fetched.
    pub fn write_invalidate(self) -> Self {
        self.flags(MapFlags::WRITE_INVALIDATE_REGION)
    }

    /// Maps this many elements, and not all from the offset on.
    pub fn len(self, len: usize) -> Self {
        Self { len: Some(len), ..self }
    }

    /// Starts at this element of the buffer.
    pub fn offset(self, offset: usize) -> Self {
        Self { cmd: self.cmd.offset(offset), ..self }
    }

    schedule_methods!('c, cmd.schedule);

    /// Enqueues the map, and waits until the elements are there.
    ///
    /// # Safety
    /// - If it maps only for reading, the elements are never borrowed mutably or written.
    /// - After [`write_invalidate`](Self::write_invalidate), each is written before anything reads it.
    pub unsafe fn enq(self) -> Result<MemMap<T>> {
        // SAFETY: the caller makes the same promise.
        unsafe { self.enq_async() }?.wait()
    }

    /// Enqueues the map, and returns a future.
    ///
    /// # Safety
    /// As for [`enq`](Self::enq), also if the future is dropped.
    pub unsafe fn enq_async(self) -> Result<MapFuture<T, MemMap<T>>> {
        let (buffer, offset, mode) = (self.cmd.buffer, self.cmd.map_offset(CALL)?, self.mode()?);
        let len = buffer.len_or_rest(self.len, offset);
        let queue = self.cmd.schedule.queue.ok_or_else(|| no_queue(CALL))?.clone();
        let mem = buffer.as_core().clone();
        // SAFETY: the caller promises to write what it has invalidated.
        let map = |on: Submission<'_>| unsafe {
            Ok(buffer.map_elements(on, mode, offset, len)?.without_zeroing())
        };
        // SAFETY: the caller promises not to write what is mapped for reading.
        let wrap =
            move |mapping| unsafe { MemMap::new(mapping, mem.clone(), queue.clone().into()) };
        MapFuture::start(CALL, self.cmd.schedule, map, wrap)
    }

    fn mode(&self) -> Result<MapMode> {
        let only_reads = self.cmd.buffer.mem_flags().contains(MemFlags::HOST_READ_ONLY);
        match self.flags {
            flags if flags == MapFlags::READ || (flags.is_empty() && only_reads) => {
                Ok(MapMode::Read)
            }
            flags if flags == MapFlags::WRITE_INVALIDATE_REGION => Ok(MapMode::Discard),
            flags if (MapFlags::READ | MapFlags::WRITE).contains(flags) => Ok(MapMode::Write),
            flags => Err(Error::invalid(CALL, format!("{flags:?} exclude each other"))),
        }
    }
}

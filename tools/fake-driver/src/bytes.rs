//! Device memory, and the copies and fills that commands make.

use std::alloc::{self, Layout};
use std::ptr;

use opencl_sys::*;

use crate::device_info::ALIGNMENT;
use crate::driver::{Driver, Result, ensure};
use crate::objects::Handle;
use crate::schedule::Command;

/// What new memory holds, so that it never reads as zero by luck.
const GARBAGE: u8 = 0xcd;

pub(crate) struct Allocation {
    pub address: usize,
    pub layout: Layout,
}

impl Driver {
    pub fn allocate(&mut self, size: usize, alignment: usize) -> Result<Allocation> {
        let limit = self.config.memory_limit;
        ensure((1..=limit).contains(&size), CL_INVALID_BUFFER_SIZE)?;
        ensure(size <= limit - self.memory_used, CL_MEM_OBJECT_ALLOCATION_FAILURE)?;
        let layout =
            Layout::from_size_align(size, alignment.max(ALIGNMENT)).or(Err(CL_INVALID_VALUE))?;
        // SAFETY: the size is not zero.
        let start = unsafe { alloc::alloc(layout) };
        ensure(!start.is_null(), CL_OUT_OF_HOST_MEMORY)?;
        // SAFETY: just allocated with this size.
        unsafe { start.write_bytes(GARBAGE, size) };
        self.memory_used += size;
        Ok(Allocation { address: start as usize, layout })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: `allocate` got this address for this layout.
        unsafe { alloc::dealloc(self.address as *mut u8, self.layout) };
    }
}

/// The bytes in a row, the rows, and the slices.
pub(crate) type Extent = [usize; 3];

/// One end of a transfer. Device memory has been checked against the extent; host memory is the
/// caller's promise, until the command ends.
#[derive(Clone, Copy)]
pub(crate) struct View {
    pub owner: Option<Handle>,
    pub address: usize,
    pub row_pitch: usize,
    pub slice_pitch: usize,
}

impl View {
    /// A box within `size` bytes at `start`. A pitch of 0 means no padding.
    pub fn new(
        owner: Option<Handle>,
        (start, size): (usize, usize),
        origin: Extent,
        pitches: [usize; 2],
        extent: Extent,
    ) -> Result<Self> {
        ensure(start != 0 && !extent.contains(&0), CL_INVALID_VALUE)?;
        let checked = || {
            let pitch = |given, least| [least, given][usize::from(given != 0)];
            let row_pitch = pitch(pitches[0], extent[0]);
            let slice = row_pitch.checked_mul(extent[1])?;
            let slice_pitch = pitch(pitches[1], slice);
            let offset = |[x, y, z]: Extent| {
                x.checked_add(y.checked_mul(row_pitch)?)?.checked_add(z.checked_mul(slice_pitch)?)
            };
            let first = offset(origin)?;
            let end = first.checked_add(offset([extent[0], extent[1] - 1, extent[2] - 1])?)?;
            let fits = end <= size && row_pitch >= extent[0] && slice_pitch >= slice;
            fits.then_some(Self {
                owner,
                address: start.checked_add(first)?,
                row_pitch,
                slice_pitch,
            })
        };
        checked().ok_or(CL_INVALID_VALUE)
    }

    pub fn host(
        address: usize,
        origin: Extent,
        pitches: [usize; 2],
        extent: Extent,
    ) -> Result<Self> {
        Self::new(None, (address, usize::MAX), origin, pitches, extent)
    }

    /// Host memory with no offset and no padding.
    pub fn packed(address: usize, extent: Extent) -> Result<Self> {
        Self::host(address, [0; 3], [0; 2], extent)
    }

    fn rows(self, [_, rows, slices]: Extent) -> impl Iterator<Item = usize> {
        let slices = (0..slices).map(move |z| self.address + z * self.slice_pitch);
        slices.flat_map(move |slice| (0..rows).map(move |y| slice + y * self.row_pitch))
    }

    pub fn copy_now(self, to: View, extent: Extent) {
        for (from, to) in self.rows(extent).zip(to.rows(extent)) {
            // SAFETY: both views are valid for the extent (see the type).
            unsafe { ptr::copy(from as *const u8, to as *mut u8, extent[0]) };
        }
    }
}

pub(crate) fn copy(kind: u32, from: View, to: View, extent: Extent) -> Result<Command> {
    let overlap = extent[1..] == [1, 1] && from.address.abs_diff(to.address) < extent[0];
    ensure(!overlap || from.owner.is_none() || to.owner.is_none(), CL_MEM_COPY_OVERLAP)?;
    let uses = from.owner.into_iter().chain(to.owner);
    Ok(Command::new(kind, uses).doing(move |_| from.copy_now(to, extent)))
}

pub(crate) fn fill(kind: u32, to: View, pattern: Vec<u8>, extent: Extent) -> Result<Command> {
    let size = pattern.len();
    ensure(size.is_power_of_two() && size <= ALIGNMENT, CL_INVALID_VALUE)?;
    ensure(extent[0].is_multiple_of(size), CL_INVALID_VALUE)?;
    Ok(Command::new(kind, to.owner).doing(move |_| {
        let row = pattern.repeat(extent[0] / size);
        let from =
            View { owner: None, address: row.as_ptr() as usize, row_pitch: 0, slice_pitch: 0 };
        from.copy_now(to, extent);
    }))
}

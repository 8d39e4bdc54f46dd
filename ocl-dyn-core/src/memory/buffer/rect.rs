//! Reading, writing and copying boxes of a buffer's elements.

use std::ffi::c_void;
use std::ops::Range;

use super::Mem;
use crate::base::CommandType;
use crate::base::ffi::Function;
use crate::base::{Error, OclPrm, Result};
use crate::device::handle::Raw;
use crate::memory::transfer::{Direction, Part, Rows};
use crate::order::enqueue::{Call, issue};
use crate::order::{Event, Submission};

/// Where a box of elements lies in linear memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    /// The first element: its column, row and slice.
    pub origin: [usize; 3],
    /// The bytes from one row to the next, or 0 for rows as long as the box's.
    pub row_pitch: usize,
    /// The bytes from one slice to the next, or 0 for as many rows as the box has.
    pub slice_pitch: usize,
}

/// A [`Rect`] in bytes, with no pitch left out, that fits its memory.
#[derive(Debug, PartialEq, Eq)]
struct Placed {
    origin: [usize; 3],
    region: [usize; 3],
    row: usize,
    slice: usize,
    span: Range<usize>,
}

impl Rect {
    /// Places a box of `size` elements of `element` bytes in `capacity` bytes of `memory`.
    fn place(
        self,
        call: &str,
        memory: &str,
        size: [usize; 3],
        element: usize,
        capacity: usize,
    ) -> Result<Placed> {
        let problem = match self.measure(size, element) {
            _ if size.contains(&0) || element == 0 => "is empty".to_owned(),
            None => "overflows".to_owned(),
            Some(it) if it.row < it.region[0] => {
                format!("needs a row pitch of {} bytes", it.region[0])
            }
            Some(it) if it.slice / it.row < size[1] || !it.slice.is_multiple_of(it.row) => {
                format!("needs a slice pitch of whole rows, at least {}", size[1])
            }
            Some(it) if it.span.end > capacity => {
                format!("ends at byte {} of {capacity}", it.span.end)
            }
            Some(it) => {
                // A pitch beyond the memory places nothing, and drivers overflow on it.
                let row = it.row.min(capacity);
                return Ok(Placed {
                    row,
                    slice: it.slice.min(capacity.next_multiple_of(row)),
                    ..it
                });
            }
        };
        Err(Error::invalid(
            call,
            format!("the region {size:?} at {self:?} of the {memory} {problem}"),
        ))
    }

    fn measure(self, [width, rows, slices]: [usize; 3], element: usize) -> Option<Placed> {
        let origin = [self.origin[0].checked_mul(element)?, self.origin[1], self.origin[2]];
        let region = [width.checked_mul(element)?, rows, slices];
        let row = if self.row_pitch == 0 { region[0] } else { self.row_pitch };
        let slice = if self.slice_pitch == 0 { row.checked_mul(rows)? } else { self.slice_pitch };
        let offset = |[x, y, z]: [usize; 3]| {
            z.checked_mul(slice)?.checked_add(y.checked_mul(row)?)?.checked_add(x)
        };
        let start = offset(origin)?;
        let len = offset([region[0], rows.checked_sub(1)?, slices.checked_sub(1)?])?;
        Some(Placed { origin, region, row, slice, span: start..start.checked_add(len)? })
    }
}

impl Placed {
    /// The box's own bytes, which are no more than its span.
    fn bytes(&self) -> usize {
        self.region.iter().product()
    }
}

impl Mem {
    /// Reads a box of `size` elements. `rects` place it in this buffer and in `data`.
    ///
    /// # Safety
    /// `data` is valid, and nothing else uses it until the command has ended. With `blocking` that
    /// is when this returns.
    pub unsafe fn read_rect<T: OclPrm>(
        &self,
        on: Submission<'_>,
        blocking: bool,
        rects: [Rect; 2],
        size: [usize; 3],
        data: *mut [T],
    ) -> Result<Event> {
        // SAFETY: the caller's promise.
        unsafe { self.transfer_rect(on, Direction::Read, blocking, rects, size, data) }
    }

    /// Writes a box of `size` elements. `rects` place it in this buffer and in `data`.
    ///
    /// # Safety
    /// `data` is valid, and nothing writes to it until the command has ended. With `blocking` that
    /// is when this returns.
    pub unsafe fn write_rect<T: OclPrm>(
        &self,
        on: Submission<'_>,
        blocking: bool,
        rects: [Rect; 2],
        size: [usize; 3],
        data: *const [T],
    ) -> Result<Event> {
        // SAFETY: the caller's promise.
        unsafe { self.transfer_rect(on, Direction::Write, blocking, rects, size, data.cast_mut()) }
    }

    /// # Safety
    /// The command may use `data` in this direction until it has ended.
    unsafe fn transfer_rect<T>(
        &self,
        on: Submission<'_>,
        direction: Direction,
        blocking: bool,
        [here, host]: [Rect; 2],
        size: [usize; 3],
        data: *mut [T],
    ) -> Result<Event> {
        let (function, kind) = match direction {
            Direction::Read => (Function::clEnqueueReadBufferRect, CommandType::ReadBufferRect),
            Direction::Write => (Function::clEnqueueWriteBufferRect, CommandType::WriteBufferRect),
        };
        let (name, element) = (function.name(), size_of::<T>());
        let here = self.place::<T>(function, here, size)?;
        self.mem_flags().check_host_access(name, matches!(direction, Direction::Write))?;
        let host = host.place(name, "host slice", size, element, data.len() * element)?;
        let start = Raw(data.cast::<c_void>().wrapping_byte_add(host.span.start));
        let rows = Rows { start, unit: 1, size: host.region, pitches: [host.row, host.slice] };
        let (buffer, Placed { origin, row, slice, .. }) = (self.clone(), here);
        let issue = move |call: &mut Call<'_>, Part { tile: [start, size], host, is_packed }| {
            let (at, blocking) =
                ([0, 1, 2].map(|axis| origin[axis] + start[axis]), call.blocking_flag());
            let [host_row, host_slice] =
                if is_packed { [size[0], size[0] * size[1]] } else { rows.pitches };
            macro_rules! transfer {
                ($function:ident) => {
                    issue!(
                        call,
                        $function(
                            buffer.raw(),
                            blocking,
                            at.as_ptr(),
                            [0usize; 3].as_ptr(),
                            size.as_ptr(),
                            row,
                            slice,
                            host_row,
                            host_slice,
                            host
                        )
                    )
                };
            }
            // SAFETY: the part lies inside the live buffer, and its host memory may be used.
            unsafe {
                match direction {
                    Direction::Read => transfer!(clEnqueueReadBufferRect),
                    Direction::Write => transfer!(clEnqueueWriteBufferRect),
                }
            }
        };
        // SAFETY: the box lies inside `data`, and the rest is the caller's promise.
        unsafe { self.transfer_of((name, kind), direction, rows).enqueue(on, blocking, issue) }
    }

    /// Copies a box of `size` elements `T` from `from` in this buffer to `to` in `target`.
    pub fn copy_rect<T: OclPrm>(
        &self,
        on: Submission<'_>,
        target: &Self,
        [from, to]: [Rect; 2],
        size: [usize; 3],
    ) -> Result<Event> {
        const CALL: Function = Function::clEnqueueCopyBufferRect;
        let (from, to) = (self.place::<T>(CALL, from, size)?, target.place::<T>(CALL, to, size)?);
        // Within one buffer the driver knows exactly which boxes overlap.
        if self != target {
            self.refuse_overlap(CALL.name(), &from.span, target, &to.span)?;
        }
        let accesses = [self.view().read(), target.view().write(to.bytes())];
        let (source, target) = (self.clone(), target.clone());
        // SAFETY: both buffers are live, and each box lies inside its buffer.
        on.enqueue((CALL.name(), CommandType::CopyBufferRect), accesses, move |call| unsafe {
            issue!(
                call,
                clEnqueueCopyBufferRect(
                    source.raw(),
                    target.raw(),
                    from.origin.as_ptr(),
                    to.origin.as_ptr(),
                    to.region.as_ptr(),
                    from.row,
                    from.slice,
                    to.row,
                    to.slice,
                )
            )
        })
    }

    fn place<T>(&self, call: Function, rect: Rect, size: [usize; 3]) -> Result<Placed> {
        self.context().require(call)?;
        self.len_of::<T>(call.name())?;
        rect.place(call.name(), "buffer", size, size_of::<T>(), self.size())
    }
}

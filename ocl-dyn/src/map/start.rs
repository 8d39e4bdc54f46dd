//! The methods that give guards, for each kind of memory.

use std::ops::{Bound, RangeBounds};

use super::{ImageReadMap, ImageWriteMap, MapFuture, ReadMap, WriteMap};
use crate::buffer::{BufferCmd, BufferCmdKind, Shape};
use crate::core::{MapMode, Mapping};
use crate::image::{ImageCmd, ImageCmdKind};
use crate::{Buffer, Error, Image, OclPrm, Result};

/// The safe maps of a command builder that has a method `start_map(mode, wrap, arguments..)`.
macro_rules! map_methods {
    ($Read:ident, $Write:ident, $what:literal $(, $range:ident)?) => {
        map_methods!(@ map_read map_read_async Read $Read $($range)?: "Maps " $what " for reading.");
        map_methods!(@ map_write map_write_async Write $Write $($range)?: "Maps " $what " for reading and writing.");
        map_methods!(@ map_discard map_discard_async Discard $Write $($range)?:
            "Maps " $what " without fetching the old contents: the guard starts as zeros.");
    };
    (@ $blocking:ident $async:ident $mode:ident $Guard:ident $($range:ident)?: $($doc:literal)*) => {
        #[doc = concat!($($doc),*)]
        ///
        /// This blocks until the earlier commands on the memory have ended.
        pub fn $blocking(self $(, $range: impl ::std::ops::RangeBounds<usize>)?) -> $crate::Result<$Guard<T>> {
            self.$async($($range)?)?.wait()
        }

        #[doc = concat!("Enqueues [`", stringify!($blocking), "`](Self::", stringify!($blocking), "), and returns a future.")]
        pub fn $async(
            self $(, $range: impl ::std::ops::RangeBounds<usize>)?
        ) -> $crate::Result<$crate::MapFuture<T, $Guard<T>>> {
            self.start_map($crate::core::MapMode::$mode, $Guard $(, $range)?)
        }
    };
}
#[cfg(feature = "opencl_version_2_0")]
pub(crate) use map_methods;

/// The same maps on the memory itself, with its default queue.
macro_rules! forward_maps {
    ($Cmd:ident, $Read:ident, $Write:ident $(, $range:ident)?) => {
        forward_maps!(@ $Cmd::map_read($($range)?) -> $Read<T>, "Maps it for reading");
        forward_maps!(@ $Cmd::map_write($($range)?) -> $Write<T>, "Maps it for reading and writing");
        forward_maps!(@ $Cmd::map_discard($($range)?) -> $Write<T>, "Maps it for writing, starting from zeros");
        forward_maps!(@ $Cmd::map_read_async($($range)?) -> $crate::MapFuture<T, $Read<T>>, "Enqueues a map for reading");
        forward_maps!(@ $Cmd::map_write_async($($range)?) -> $crate::MapFuture<T, $Write<T>>, "Enqueues a map for reading and writing");
        forward_maps!(@ $Cmd::map_discard_async($($range)?) -> $crate::MapFuture<T, $Write<T>>, "Enqueues a map that starts from zeros");
    };
    (@ $Cmd:ident::$name:ident($($range:ident)?) -> $Output:ty, $doc:literal) => {
        #[doc = concat!($doc, ": [`", stringify!($Cmd), "::", stringify!($name), "`] on the default queue.")]
        pub fn $name(&self $(, $range: impl ::std::ops::RangeBounds<usize>)?) -> $crate::Result<$Output> {
            self.cmd().$name($($range)?)
        }
    };
}
#[cfg(feature = "opencl_version_2_0")]
pub(crate) use forward_maps;

/// The offset and the length of `range`, which is counted from `base` in memory of `len` elements.
pub(crate) fn elements(
    call: &str,
    range: impl RangeBounds<usize>,
    base: usize,
    len: usize,
) -> Result<(usize, usize)> {
    let rest = len.saturating_sub(base);
    let start = match range.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(&start) => start.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&end) => end.saturating_add(1),
        Bound::Excluded(&end) => end,
        Bound::Unbounded => rest,
    };
    if start < end && end <= rest {
        return Ok((base + start, end - start));
    }
    let problem = format!("the range {start}..{end} is empty or outside the {rest} elements");
    Err(Error::invalid(call, problem))
}

impl<T: OclPrm> BufferCmd<'_, T> {
    map_methods!(ReadMap, WriteMap, "`range`, counted from the [offset](Self::offset),", range);

    fn start_map<G: 'static>(
        self,
        mode: MapMode,
        wrap: fn(Mapping<T>) -> G,
        range: impl RangeBounds<usize>,
    ) -> Result<MapFuture<T, G>> {
        const CALL: &str = "mapping a buffer";
        let cmd = self.choose(BufferCmdKind::Unspecified);
        let (offset, len) = elements(CALL, range, cmd.map_offset(CALL)?, cmd.buffer.len())?;
        MapFuture::start(
            CALL,
            cmd.schedule,
            |on| cmd.buffer.map_elements(on, mode, offset, len),
            wrap,
        )
    }

    pub(crate) fn map_offset(&self, call: &str) -> Result<usize> {
        match self.shape(call)? {
            Shape::Run(offset) => Ok(offset),
            Shape::Box(..) => Err(Error::invalid(call, "a `rect` cannot be mapped")),
        }
    }
}

impl<T: OclPrm> Buffer<T> {
    forward_maps!(BufferCmd, ReadMap, WriteMap, range);
}

impl<T: OclPrm> ImageCmd<'_, T> {
    map_methods!(ImageReadMap, ImageWriteMap, "the region");

    fn start_map<G: 'static>(
        self,
        mode: MapMode,
        wrap: fn(Mapping<T>) -> G,
    ) -> Result<MapFuture<T, G>> {
        const CALL: &str = "mapping an image";
        let cmd = self.choose(ImageCmdKind::Unspecified);
        let (image, region) = (cmd.image.as_core_image(), cmd.checked_region(CALL)?);
        if cmd.pitches != [0; 2] {
            return Err(Error::invalid(CALL, "the driver chooses the pitches; the guard has them"));
        }
        MapFuture::start(CALL, cmd.schedule, |on| image.map_region(on, mode, region), wrap)
    }
}

impl<T: OclPrm> Image<T> {
    forward_maps!(ImageCmd, ImageReadMap, ImageWriteMap);
}

//! The work-items of a launch.

use std::{fmt, ptr};

use crate::base::{Error, Result};
use crate::device::quirks::launches::SAFE_WORK_ITEMS;

/// The work-items of a launch, in one to three dimensions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct NdRange {
    dims: u32,
    global: [usize; 3],
    local: Option<[usize; 3]>,
    offset: Option<[usize; 3]>,
    /// Whether it is not empty, is a whole number of work-groups and can be counted in 31 bits,
    /// which every driver takes.
    plain: bool,
}

impl NdRange {
    /// As many work-items as `global` says, in work-groups of `local` or of the driver's choice,
    /// numbered from `offset` or from 0.
    ///
    /// `global` sets the number of dimensions. Those that `local` or `offset` lack are 1 and 0.
    #[inline]
    pub fn new(
        global: &[usize],
        local: Option<&[usize]>,
        offset: Option<&[usize]>,
    ) -> Result<Self> {
        let dims = global.len();
        let pad = |given: &[usize], rest| [0, 1, 2].map(|axis| *given.get(axis).unwrap_or(&rest));
        let is_wider = |given: &[usize], rest| given.iter().skip(dims).any(|&it| it != rest);
        let (sizes, groups, starts) =
            (pad(global, 1), pad(local.unwrap_or(&[]), 1), pad(offset.unwrap_or(&[]), 0));
        let fits = |sum: Option<usize>| sum.is_some_and(|sum| isize::try_from(sum).is_ok());
        let problem = if !(1..=3).contains(&dims) {
            "the global size must have one to three dimensions"
        } else if local.is_some_and(|it| is_wider(it, 1))
            || offset.is_some_and(|it| is_wider(it, 0))
        {
            "the global size has too few dimensions"
        } else if groups.contains(&0) {
            "a local size cannot be 0"
        } else if ![sizes, groups]
            .iter()
            .all(|it| fits(it.iter().try_fold(1usize, |all, &it| all.checked_mul(it))))
            || !(0..3).all(|axis| fits(sizes[axis].checked_add(starts[axis])))
        {
            "a number is negative or too large"
        } else {
            let (local, offset) = (local.map(|_| groups), offset.map(|_| starts));
            let range = Self { dims: dims as u32, global: sizes, local, offset, plain: false };
            let is_modest = range.extent().iter().all(|&it| it <= SAFE_WORK_ITEMS);
            let plain = is_modest && range.is_whole_groups() && !range.is_empty();
            return Ok(Self { plain, ..range });
        };
        Err(Error::invalid(
            "clEnqueueNDRangeKernel",
            format!("{}: {problem}", Sizes(global, local, offset)),
        ))
    }

    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        self.plain
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.global.contains(&0)
    }

    pub(super) fn global(&self) -> [usize; 3] {
        self.global
    }

    pub(super) fn offset(&self) -> [usize; 3] {
        self.offset.unwrap_or_default()
    }

    /// The same work-items in groups of `local`.
    pub(super) fn in_groups(&self, local: [usize; 3]) -> Self {
        let range = Self { local: Some(local), ..*self };
        Self { plain: self.plain && range.is_whole_groups(), ..range }
    }

    pub(super) fn local(&self) -> Option<[usize; 3]> {
        self.local
    }

    pub(super) fn is_whole_groups(&self) -> bool {
        let divides =
            |local: [usize; 3]| (0..3).all(|axis| self.global[axis].is_multiple_of(local[axis]));
        self.local.is_none_or(divides) || self.is_empty()
    }

    /// How many work-items it has, and where the longest of its axes ends.
    pub(super) fn extent(&self) -> [u64; 2] {
        let offset = self.offset.unwrap_or_default();
        let end = (0..3).map(|axis| self.global[axis] + offset[axis]).max().unwrap_or(0);
        [self.global.iter().product(), end].map(|it| it as u64)
    }

    /// The number of dimensions, then the offset, global size and local size as the driver takes
    /// them: null, or valid while this is borrowed.
    #[inline(always)]
    pub(crate) fn parts(&self) -> (u32, *const usize, *const usize, *const usize) {
        let pointer =
            |sizes: &Option<[usize; 3]>| sizes.as_ref().map_or(ptr::null(), |it| it.as_ptr());
        (self.dims, pointer(&self.offset), self.global.as_ptr(), pointer(&self.local))
    }
}

struct Sizes<'a>(&'a [usize], Option<&'a [usize]>, Option<&'a [usize]>);

impl fmt::Display for Sizes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "global size {:?}", self.0)?;
        self.1.iter().try_for_each(|local| write!(f, ", local size {local:?}"))?;
        self.2.iter().try_for_each(|offset| write!(f, ", offset {offset:?}"))
    }
}

impl fmt::Debug for NdRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dims = ..self.dims as usize;
        let [local, offset] = [&self.local, &self.offset].map(|it| it.as_ref().map(|it| &it[dims]));
        write!(f, "{}", Sizes(&self.global[dims], local, offset))
    }
}

//! The dispatch table.

use std::{fmt, iter, mem, ptr, slice};

use crate::{Dispatch, Function, c_void, cl_icd_dispatch};

/// The address of a function, or null.
pub(crate) type Address = *mut c_void;

impl Dispatch {
    /// The number of slots. It grows with OpenCL.
    pub const SLOTS: usize = size_of::<Self>() / size_of::<Address>();

    /// A table with no function.
    pub const EMPTY: Self = Self::from_slots([ptr::null_mut(); Self::SLOTS]);

    /// Copies an ICD table of `entries` slots. No later slot is read, and those are absent.
    ///
    /// # Safety
    ///
    /// `table` points to `entries` slots, each null or a function of that slot's signature.
    pub unsafe fn from_icd(table: *const cl_icd_dispatch, entries: usize) -> Self {
        let mut slots = [ptr::null_mut(); Self::SLOTS];
        // SAFETY: the caller vouches for `entries` slots, and `slots` has room for what is copied.
        unsafe { ptr::copy(table.cast(), slots.as_mut_ptr(), entries.min(Self::SLOTS)) };
        Self::from_slots(slots)
    }

    /// The slots of the ICD table, in the order of `cl_icd.h`. An absent function is null.
    pub const fn as_icd(&self) -> &[*mut c_void] {
        // SAFETY: the struct is `repr(C)`, and each field is a nullable function pointer.
        unsafe { slice::from_raw_parts(ptr::from_ref(self).cast(), Self::SLOTS) }
    }

    /// Whether the function's slot is filled.
    pub fn has(&self, function: Function) -> bool {
        !self.address(function).is_null()
    }

    /// The highest version whose core functions are all present, as major and minor numbers.
    ///
    /// `clSetCommandQueueProperty`, which OpenCL 1.1 removed, is not required.
    pub fn version(&self) -> Option<(u16, u16)> {
        let complete = |version: &(u16, u16)| {
            core_functions(*version)
                .all(|f| self.has(f) || f == Function::clSetCommandQueueProperty)
        };
        versions().take_while(complete).last()
    }

    /// The table of the addresses that `find` gives, which must be null or of the right signature.
    pub(crate) fn collect(mut find: impl FnMut(Function) -> Address) -> Self {
        Self::from_slots(std::array::from_fn(|slot| find(Function::ALL[slot])))
    }

    pub(crate) const fn from_slots(slots: [Address; Self::SLOTS]) -> Self {
        // SAFETY: as in `as_icd`. Any address is a valid value, and calling a slot is `unsafe`.
        unsafe { mem::transmute(slots) }
    }

    pub(crate) fn address(&self, function: Function) -> Address {
        self.as_icd().get(function as usize).copied().unwrap_or_default()
    }
}

/// The versions that brought core functions, the oldest first.
fn versions() -> impl Iterator<Item = (u16, u16)> {
    iter::successors(Some((1, 0)), |last| {
        let core = Function::ALL.iter().filter(|function| function.extension().is_none());
        core.map(|function| function.since()).filter(|version| version > last).min()
    })
}

fn core_functions(version: (u16, u16)) -> impl Iterator<Item = Function> {
    let functions = Function::ALL.iter().copied();
    functions.filter(move |function| function.extension().is_none() && function.since() == version)
}

impl Default for Dispatch {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl fmt::Display for Dispatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for version in versions() {
            let all = core_functions(version).count();
            let absent = core_functions(version).filter(|function| !self.has(*function));
            let absent: Vec<_> = absent.map(Function::name).collect();
            write!(f, "OpenCL {}.{}: {} of {all}", version.0, version.1, all - absent.len())?;
            if !absent.is_empty() {
                write!(f, ", without {}", absent.join(", "))?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

impl fmt::Debug for Dispatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(Function::ALL.iter().zip(self.as_icd())).finish()
    }
}

//! The conventions of OpenCL's queries and lists, for the calls that this crate makes or answers.

use std::{iter, ptr};

use crate::{CL_SUCCESS, c_void, cl_int, cl_uint};

/// No answer that we ask for comes near this size, so a larger one is a driver's mistake.
const LARGEST: usize = 1 << 20;

/// A `clGet*Info` call that lacks only its last three arguments.
pub trait Query: Fn(usize, *mut c_void, *mut usize) -> cl_int {}
impl<F: Fn(usize, *mut c_void, *mut usize) -> cl_int> Query for F {}

pub(crate) fn bytes(query: impl Query) -> Option<Vec<u8>> {
    let mut size = 0;
    if query(0, ptr::null_mut(), &mut size) != CL_SUCCESS || size > LARGEST {
        return None;
    }
    let mut bytes = vec![0_u8; size];
    (query(size, bytes.as_mut_ptr().cast(), ptr::null_mut()) == CL_SUCCESS).then_some(bytes)
}

/// The answer to a query, as text.
pub fn text(query: impl Query) -> Option<String> {
    Some(String::from_utf8_lossy(&bytes(query)?).trim_end_matches('\0').to_owned())
}

/// Whether `name` is among the space-separated names that `query` answers.
pub(crate) fn lists(name: &str, query: impl Query) -> bool {
    text(query).is_some_and(|text| text.split_whitespace().any(|listed| listed == name))
}

/// The numbers in an answer of the form `OpenCL 1.2 anything`.
pub(crate) fn version(query: impl Query) -> Option<(u16, u16)> {
    let text = text(query)?;
    let numbers = text.trim_start().strip_prefix("OpenCL")?.trim_start();
    let mut numbers = numbers.split(|c: char| !c.is_ascii_digit());
    Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
}

/// The handles that a `clGet*IDs` call lists, given its last three arguments.
pub(crate) fn handles(
    list: impl Fn(cl_uint, *mut *mut c_void, *mut cl_uint) -> cl_int,
) -> Result<Vec<*mut c_void>, cl_int> {
    let check = |status| if status == CL_SUCCESS { Ok(()) } else { Err(status) };
    let mut count = 0;
    check(list(0, ptr::null_mut(), &mut count))?;
    let mut handles = vec![ptr::null_mut(); LARGEST.min(count as usize)];
    if count > 0 {
        check(list(handles.len() as cl_uint, handles.as_mut_ptr(), ptr::null_mut()))?;
    }
    handles.retain(|handle| !handle.is_null());
    Ok(handles)
}

/// The keys and values of a property list.
///
/// # Safety
///
/// `list` is null, or pairs ended by a zero key, and stays so while the result is in use.
pub unsafe fn properties<T>(mut list: *const T) -> impl Iterator<Item = (T, T)>
where
    T: Copy + Default + PartialEq,
{
    // SAFETY: a key is read only after a whole pair, and a value only after a key other than zero.
    iter::from_fn(move || unsafe {
        let key = *list.as_ref().filter(|key| **key != T::default())?;
        let value = list.add(1).read();
        list = list.add(2);
        Some((key, value))
    })
}

/// Fills an optional output parameter.
///
/// # Safety
///
/// `output` is null or writable.
pub(crate) unsafe fn answer<T>(output: *mut T, value: T) {
    if !output.is_null() {
        // SAFETY: the caller vouches for it.
        unsafe { output.write(value) };
    }
}

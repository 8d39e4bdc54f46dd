//! The few queries that loading and layers make for themselves.

use std::ptr;

use crate::{CL_SUCCESS, c_void, cl_int};

/// No name or extension list comes near this, so a larger size is a driver's mistake.
const LONGEST_TEXT: usize = 1 << 20;

/// The text that `query` answers, given the last three arguments of a `clGet*Info` function.
pub(crate) fn text(query: impl Fn(usize, *mut c_void, *mut usize) -> cl_int) -> Option<String> {
    let mut size = 0;
    if query(0, ptr::null_mut(), &mut size) != CL_SUCCESS || size > LONGEST_TEXT {
        return None;
    }
    let mut bytes = vec![0_u8; size];
    (query(size, bytes.as_mut_ptr().cast(), ptr::null_mut()) == CL_SUCCESS).then(|| {
        String::from_utf8_lossy(&bytes)
            .trim_end_matches('\0')
            .to_owned()
    })
}

/// The numbers in an answer of the form `OpenCL 1.2 anything`.
pub(crate) fn version(
    query: impl Fn(usize, *mut c_void, *mut usize) -> cl_int,
) -> Option<(u16, u16)> {
    let text = text(query)?;
    let mut numbers = text
        .trim_start()
        .strip_prefix("OpenCL")?
        .trim_start()
        .split(|c: char| !c.is_ascii_digit());
    Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
}

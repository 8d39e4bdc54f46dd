//! One query, bound to its object and `param_name`, and the checked ways to fetch its bytes.

use std::ffi::c_void;
use std::fmt::Display;
use std::ptr;

use super::Answer;
use crate::base::error::check;
use crate::base::ffi::cl_int;
use crate::base::{Error, Result};

/// The last three parameters of every `clGet*Info` function.
type Get<'a> = &'a dyn Fn(usize, *mut c_void, *mut usize) -> cl_int;

/// A query that is ready to be asked.
///
/// It calls its function with a null `value` and a `size` of 0, or with `size` zeroed, writable
/// bytes aligned for any scalar, and always with a valid `size_ret`.
pub(crate) struct Query<'a> {
    call: &'static str,
    name: &'a str,
    get: Get<'a>,
}

#[repr(C, align(8))]
struct Aligned<const N: usize>([u8; N]);

impl<'a> Query<'a> {
    pub(crate) fn new(call: &'static str, name: &'a str, get: Get<'a>) -> Self {
        Self { call, name, get }
    }

    /// An answer of exactly `N` bytes, in one call and with no allocation.
    pub(crate) fn array<const N: usize>(&self) -> Result<[u8; N]> {
        let mut value = Aligned([0; N]);
        match self.ask(N, value.0.as_mut_ptr().cast())? {
            size if size == N => Ok(value.0),
            size => Err(self.bad_answer(format_args!("{size} bytes where {N} were expected"))),
        }
    }

    /// An answer of any length, 0 included.
    pub(crate) fn bytes(&self) -> Result<Vec<u8>> {
        let size = self.ask(0, ptr::null_mut())?;
        if size == 0 {
            return Ok(Vec::new());
        }
        let too_large = |_| self.bad_answer(format_args!("a size of {size} bytes"));
        let (mut words, mut bytes) = (Vec::<u64>::new(), Vec::new());
        words.try_reserve_exact(size.div_ceil(8)).map_err(too_large)?;
        bytes.try_reserve_exact(size).map_err(too_large)?;
        words.resize(size.div_ceil(8), 0);
        let written = self.ask(size, words.as_mut_ptr().cast())?;
        if written > size {
            return Err(self.bad_answer(format_args!("{written} bytes after announcing {size}")));
        }
        bytes.extend(words.iter().flat_map(|word| word.to_ne_bytes()).take(written));
        Ok(bytes)
    }

    /// An answer that is a whole number of `N`-byte items.
    pub(crate) fn items<const N: usize>(&self) -> Result<Vec<[u8; N]>> {
        let bytes = self.bytes()?;
        match bytes.as_chunks() {
            (items, []) => Ok(items.to_vec()),
            _ => {
                Err(self
                    .bad_answer(format_args!("{} bytes, which is no multiple of {N}", bytes.len())))
            }
        }
    }

    /// The error for the driver having answered with `what`.
    pub(crate) fn bad_answer(&self, what: impl Display) -> Error {
        let name = self.name;
        Error::bad_answer(self.call, format_args!("the driver answered {name} with {what}"))
    }

    fn ask(&self, size: usize, value: *mut c_void) -> Result<usize> {
        let mut size_ret = 0;
        check(self.call, (self.get)(size, value, &mut size_ret))
            .map_err(|error| error.with_detail(format_args!("asking for {}", self.name)))?;
        Ok(size_ret)
    }
}

/// Asks a query that is in no table. `get` is called as [`Query`] describes.
pub(crate) fn query<T: Answer>(
    call: &'static str,
    name: &str,
    get: impl Fn(usize, *mut c_void, *mut usize) -> cl_int,
) -> Result<T> {
    Ok(T::read(&Query::new(call, name, &get))?)
}

/// Like [`query`], for the bytes as they are.
pub(crate) fn query_bytes(
    call: &'static str,
    name: &str,
    get: impl Fn(usize, *mut c_void, *mut usize) -> cl_int,
) -> Result<Vec<u8>> {
    Query::new(call, name, &get).bytes()
}

/// An answer that a driver may lack. Running out of resources does not say that it does, so that
/// stays an error.
pub fn if_offered<T>(answer: Result<T>) -> Result<Option<T>> {
    match answer {
        Err(error) if error.kind() == crate::base::ErrorKind::OutOfMemory => Err(error),
        answer => Ok(answer.ok()),
    }
}

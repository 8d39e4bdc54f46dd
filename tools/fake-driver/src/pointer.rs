//! Pointer parameters.
//!
//! Values of these types are only ever made by a C caller, who promises what the specification
//! asks: a pointer is null, or valid for the count that goes with it. The functions of `api` pass
//! exactly that count. Nothing here leaves the crate.

use std::ffi::{CStr, c_char};

use crate::objects::Handle;

/// A pointer that the driver reads through.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct In<T>(*const T);

/// A pointer that the driver writes through.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Out<T>(*mut T);

// SAFETY: this is only an address, which the caller has given the driver for any of its threads.
unsafe impl<T> Send for In<T> {}

pub(crate) type Text = In<c_char>;

impl<T: Copy> In<T> {
    pub const NULL: Self = Self(std::ptr::null());

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    fn at(self, index: usize) -> T {
        // SAFETY: not null, and within the caller's count (see the module).
        unsafe { self.0.add(index).read_unaligned() }
    }

    pub fn get(self) -> Result<T, i32> {
        (!self.is_null()).then(|| self.at(0)).ok_or(opencl_sys::CL_INVALID_VALUE)
    }

    /// The first `count` elements; none if the pointer is null.
    pub fn list(self, count: impl TryInto<usize>) -> Vec<T> {
        let count = if self.is_null() { 0 } else { count.try_into().unwrap_or(0) };
        (0..count).map(|index| self.at(index)).collect()
    }

    /// A list of `step`-long entries that ends with a zero, the zero included.
    pub fn terminated(self, step: usize) -> Vec<T>
    where
        T: Default + PartialEq,
    {
        if self.is_null() {
            return Vec::new();
        }
        let mut end = 0;
        while self.at(end) != T::default() {
            end += step;
        }
        self.list(end + 1)
    }
}

impl Text {
    /// The bytes up to the NUL, or `length` of them if that is not 0.
    pub fn bytes(self, length: usize) -> Vec<u8> {
        if length > 0 || self.is_null() {
            return In(self.0.cast::<u8>()).list(length);
        }
        // SAFETY: a string without a length ends with a NUL (see the module).
        unsafe { CStr::from_ptr(self.0) }.to_bytes().to_vec()
    }

    pub fn text(self) -> String {
        String::from_utf8_lossy(&self.bytes(0)).into_owned()
    }
}

impl<T: Copy> Out<T> {
    pub const NULL: Self = Self(std::ptr::null_mut());

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn set(self, value: T) {
        self.fill(&[value], 1u32);
    }

    /// Writes as many of `values` as there is room for; none if the pointer is null.
    pub fn fill(self, values: &[T], room: impl TryInto<usize>) {
        let room = if self.is_null() { 0 } else { room.try_into().unwrap_or(0) };
        for (index, value) in values.iter().take(room).enumerate() {
            // SAFETY: not null, and within the caller's count (see the module).
            unsafe { self.0.add(index).write_unaligned(*value) };
        }
    }

    /// The usual answer of a function that lists things.
    pub fn list(self, values: &[T], room: u32, count: Out<u32>) -> Result<(), i32> {
        if room == 0 && !self.is_null() {
            return Err(opencl_sys::CL_INVALID_VALUE);
        }
        self.fill(values, room);
        count.set(values.len() as u32);
        Ok(())
    }

    /// The same memory, for a parameter that is read as well.
    pub fn input<U>(self) -> In<U> {
        In(self.0.cast())
    }
}

/// The value of `key` in a property list.
pub(crate) fn property<T: Copy + PartialEq>(properties: &[T], key: T) -> Option<T> {
    let pair = properties.chunks_exact(2).find(|pair| pair[0] == key)?;
    Some(pair[1])
}

/// A callback that is given an object and the caller's data.
pub(crate) type Notify = Option<extern "system" fn(Handle, usize)>;
/// The callback of an event.
pub(crate) type NotifyStatus = Option<extern "system" fn(Handle, i32, usize)>;
/// The callback of a context.
pub(crate) type NotifyError = Option<extern "system" fn(*const c_char, usize, usize, usize)>;
/// The callback of `clEnqueueSVMFree`.
pub(crate) type FreeSvm = Option<extern "system" fn(Handle, u32, *const usize, usize)>;
/// The function of a native kernel.
pub(crate) type Native = Option<extern "system" fn(*mut u8)>;

/// An argument as a number, for the record of calls.
pub(crate) trait Word {
    fn word(self) -> usize;
}

macro_rules! words {
    ($(impl$(<$generic:ident>)? for $ty:ty: |$value:ident| $word:expr;)*) => {$(
        impl$(<$generic>)? Word for $ty {
            fn word(self) -> usize {
                let $value = self;
                $word
            }
        }
    )*};
}

words! {
    impl for i32: |number| number as usize;
    impl for u32: |number| number as usize;
    impl for u64: |number| number as usize;
    impl for usize: |number| number;
    impl for Handle: |handle| handle.0;
    impl<T> for In<T>: |pointer| pointer.0 as usize;
    impl<T> for Out<T>: |pointer| pointer.0 as usize;
    impl for Notify: |f| f.map_or(0, |f| f as usize);
    impl for NotifyStatus: |f| f.map_or(0, |f| f as usize);
    impl for NotifyError: |f| f.map_or(0, |f| f as usize);
    impl for FreeSvm: |f| f.map_or(0, |f| f as usize);
    impl for Native: |f| f.map_or(0, |f| f as usize);
}

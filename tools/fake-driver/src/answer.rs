//! The bytes that info queries answer with.

use crate::objects::Handle;

/// Queries and their answers. The first row for a query wins.
pub(crate) type Answers = Vec<(u32, Vec<u8>)>;

macro_rules! answers {
    ($($($query:ident)|+ => $value:expr),* $(,)?) => {{
        let mut rows = crate::answer::Answers::new();
        $(for query in [$($query),+] {
            rows.push((query, crate::answer::Answer::encode(&$value)));
        })*
        rows
    }};
}

pub(crate) fn find(answers: &Answers, query: u32) -> Result<Vec<u8>, i32> {
    let row = answers.iter().find(|row| row.0 == query);
    row.map(|row| row.1.clone()).ok_or(opencl_sys::CL_INVALID_VALUE)
}

/// A value as a driver would write it. Text gains a final NUL; a slice of `u8` is taken as it is.
pub trait Answer {
    /// The bytes.
    fn encode(&self) -> Vec<u8>;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Answer for $number {
            fn encode(&self) -> Vec<u8> {
                self.to_ne_bytes().to_vec()
            }
        }
    )*};
}

numbers!(u8, u16, i32, u32, u64, isize, usize);

impl Answer for bool {
    fn encode(&self) -> Vec<u8> {
        u32::from(*self).encode()
    }
}

impl Answer for Handle {
    fn encode(&self) -> Vec<u8> {
        self.0.encode()
    }
}

impl Answer for str {
    fn encode(&self) -> Vec<u8> {
        [self.as_bytes(), &[0]].concat()
    }
}

impl Answer for String {
    fn encode(&self) -> Vec<u8> {
        Answer::encode(self.as_str())
    }
}

impl<T: Answer> Answer for [T] {
    fn encode(&self) -> Vec<u8> {
        self.iter().flat_map(T::encode).collect()
    }
}

impl<T: Answer, const N: usize> Answer for [T; N] {
    fn encode(&self) -> Vec<u8> {
        Answer::encode(self.as_slice())
    }
}

impl<T: Answer> Answer for Vec<T> {
    fn encode(&self) -> Vec<u8> {
        Answer::encode(self.as_slice())
    }
}

impl<T: Answer + ?Sized> Answer for &T {
    fn encode(&self) -> Vec<u8> {
        T::encode(self)
    }
}

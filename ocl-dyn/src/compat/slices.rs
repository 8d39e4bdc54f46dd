//! Rounding lengths and printing slices.

use std::io::{self, Write};
use std::ops::Range;

use crate::OclScl;

/// `len`, rounded up to a multiple of `incr`: `len` itself if `incr` is 0, and `usize::MAX` on
/// overflow.
///
/// ```
/// assert_eq!(ocl_dyn::util::padded_len(100, 64), 128);
/// ```
pub fn padded_len(len: usize, incr: usize) -> usize {
    len.checked_next_multiple_of(incr.max(1)).unwrap_or(usize::MAX)
}

/// Prints one line: the length of `slice`, and some of its elements with their indices.
///
/// Those are the ones at a multiple of `every` (none for 0) that lie in `indices`, are between the
/// two `values` inclusive and, unless `show_zeros`, are not zero.
pub fn print_slice<T: OclScl>(
    slice: &[T],
    every: usize,
    values: Option<(T, T)>,
    indices: Option<Range<usize>>,
    show_zeros: bool,
) {
    let _ = writeln!(io::stdout(), "{}", describe(slice, every, values, indices, show_zeros));
}

/// [`print_slice`] with every element.
pub fn print_simple<T: OclScl>(slice: &[T]) {
    print_slice(slice, 1, None, None, true);
}

/// [`print_slice`] with all indices, and with zeros.
pub fn print_val_range<T: OclScl>(slice: &[T], every: usize, values: Option<(T, T)>) {
    print_slice(slice, every, values, None, true);
}

fn describe<T: OclScl>(
    slice: &[T],
    every: usize,
    values: Option<(T, T)>,
    indices: Option<Range<usize>>,
    show_zeros: bool,
) -> String {
    let is_shown = |&(index, value): &(usize, &T)| {
        index.checked_rem(every) == Some(0)
            && indices.as_ref().is_none_or(|indices| indices.contains(&index))
            && values.is_none_or(|(least, most)| (least..=most).contains(value))
            && (show_zeros || !value.is_zero())
    };
    let shown = slice.iter().enumerate().filter(is_shown);
    shown.fold(format!("{} elements:", slice.len()), |line, (index, value)| {
        line + &format!(" [{index}] {value}")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_filter_narrows_what_is_printed() {
        let slice = [5, 0, 7, 9];
        assert_eq!(describe(&slice, 1, None, None, false), "4 elements: [0] 5 [2] 7 [3] 9");
        assert_eq!(describe(&slice, 1, Some((0, 7)), Some(1..9), true), "4 elements: [1] 0 [2] 7");
        assert_eq!(describe(&slice, 3, None, None, true), "4 elements: [0] 5 [3] 9");
        assert_eq!(describe(&slice, 0, None, None, true), "4 elements:");
    }

    #[test]
    fn padding_never_panics() {
        let cases = [(0, 8), (8, 8), (9, 0), (usize::MAX - 1, 8)];
        assert_eq!(cases.map(|(len, incr)| padded_len(len, incr)), [0, 8, 9, usize::MAX]);
    }
}

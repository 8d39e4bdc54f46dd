//! Scans.

use ocl_dyn_algo::prelude::*;

use crate::{assert_holds, buffer, each, for_inputs};

/// Each element with those since the last head, joined. With `initial`, that and those before it.
fn scanned<T: Copy>(
    all: &[T],
    is_head: impl Fn(usize) -> bool,
    initial: Option<T>,
    join: impl Fn(T, T) -> T,
) -> Vec<T> {
    let mut sum = None;
    let step = |(at, &item): (usize, &T)| {
        let before = if at == 0 || is_head(at) { initial } else { sum };
        sum = Some(before.map_or(item, |before| join(before, item)));
        initial.and(before).or(sum).unwrap()
    };
    all.iter().enumerate().map(step).collect()
}

#[test]
fn sums_agree_with_the_host() {
    for_inputs(|queue, words| {
        let narrow = each(words, |it| it as u32);
        let expected = scanned(&narrow, |_| false, Some(0), u32::wrapping_add);
        assert_holds(&buffer(queue, &narrow).exclusive_sum().unwrap(), &expected);
        let wide = each(words, |it| it as i64);
        let expected = scanned(&wide, |_| false, None, i64::wrapping_add);
        assert_holds(&buffer(queue, &wide).inclusive_sum().unwrap(), &expected);
    });
}

#[test]
fn a_general_scan_keeps_the_order_and_uses_its_start_once() {
    for_inputs(|queue, words| {
        let sparse = each(words, |it| if it % 5000 < 2 { (it >> 32) as i16 } else { 0 });
        let x = buffer(queue, &sparse);
        let expected = scanned(&sparse, |_| false, None, |a, b| if b != 0 { b } else { a });
        assert_holds(&x.inclusive_scan(|a, b| b.ne(0).select(b, a)).unwrap(), &expected);
        let expected = scanned(&sparse, |_| false, Some(9), i16::wrapping_add);
        assert_holds(&x.exclusive_scan(9, |a, b| a + b).unwrap(), &expected);
    });
}

#[test]
fn a_segmented_scan_starts_again_at_each_head() {
    for_inputs(|queue, words| {
        let rarity = [3, 20_000][words.len() % 2];
        let heads = each(words, |it| u16::from((it >> 8) % rarity == 0) << 8);
        let (floats, flags) = (each(words, |it| (it % 16) as f32), buffer(queue, &heads));
        let expected = scanned(&floats, |at| heads[at] != 0, None, |a, b| a + b);
        assert_holds(
            &buffer(queue, &floats).segmented_inclusive_scan(&flags, |a, b| a + b).unwrap(),
            &expected,
        );
        let expected = scanned(words, |at| heads[at] != 0, Some(5), |a, b| a ^ b);
        assert_holds(
            &buffer(queue, words).segmented_exclusive_scan(&flags, 5, |a, b| a ^ b).unwrap(),
            &expected,
        );
    });
}

#[test]
fn narrow_sums_keep_their_flags() {
    let queue = crate::queue();
    let heads = buffer(&queue, &[0u8, 0, 0, 1, 0]);
    let bytes = buffer(&queue, &[2u8, 3, 4, 5, 6]);
    assert_holds(&bytes.segmented_inclusive_scan(&heads, |a, b| a + b).unwrap(), &[2, 5, 9, 5, 11]);
    let signed = bytes.cast::<i8>().unwrap();
    assert_holds(
        &signed.segmented_exclusive_scan(&heads, 1, |a, b| a * b).unwrap(),
        &[1, 2, 6, 1, 5],
    );
    assert_eq!(signed.max_with_index().unwrap(), (6, 4));
}

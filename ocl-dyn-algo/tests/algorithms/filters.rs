//! Filters, partitions and unique elements.

use ocl_dyn_algo::prelude::*;

use crate::{assert_holds, buffer, each, for_inputs};

#[test]
fn a_filter_keeps_all_some_or_none_in_order() {
    for_inputs(|queue, words| {
        let narrow = each(words, |it| it as u32 >> 1);
        let x = buffer(queue, &narrow);
        for limit in [0, 1 << 24, 1 << 30, 1 << 31] {
            let expected: Vec<_> = narrow.iter().copied().filter(|&it| it < limit).collect();
            match x.filter(|x| x.lt(limit)).unwrap() {
                Some(kept) => {
                    assert_holds(&kept, &expected);
                    assert!(kept.parent().is_none());
                }
                None => assert_eq!(expected, []),
            }
        }
    });
}

#[test]
fn a_partition_keeps_both_sides_in_order() {
    for_inputs(|queue, words| {
        let (odd, even): (Vec<u64>, Vec<_>) = words.iter().partition(|&it| it & 1 == 1);
        let (all, count) = buffer(queue, words).partition(|x| (x & 1).eq(1)).unwrap();
        assert_eq!(count, odd.len());
        assert_holds(&all, &[odd, even].concat());
    });
}

#[test]
fn unique_leaves_the_first_of_each_run() {
    for_inputs(|queue, words| {
        let mut bytes = each(words, |it| it as i8 >> 6);
        let x = buffer(queue, &bytes);
        bytes.dedup();
        assert_holds(&x.unique().unwrap(), &bytes);
        assert_holds(&x.values().map(|x| !x).unique().unwrap(), &each(&bytes, |it| !it));
    });
}

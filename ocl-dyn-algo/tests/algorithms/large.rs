//! Lengths with three levels of tiles, and lengths past 32 bits.

use ocl_dyn_algo::prelude::*;
use testkit::skip_on;

use crate::{assert_holds, buffer, each, queue, queues, words};

#[test]
fn sums_and_scans_of_three_levels_are_exact() {
    skip_on!(Oclgrind | Rusticl: "too slow for 70 million elements");
    let len = 70_000_001;
    let ones = Values::indices(&queue(), len).map(|i| i.ge(0).cast::<u32>());
    assert_eq!(ones.reduce(|a, b| a + b).unwrap() as usize, len);
    assert_eq!(
        ones.exclusive_sum().unwrap().enumerate().count(|i, sum| i.eq(sum.cast::<u64>())).unwrap(),
        len
    );
}

#[test]
fn a_sort_of_many_tiles_is_stable() {
    skip_on!(Oclgrind: "too slow for 3 million elements");
    let keys = each(&words(3_000_001, 1, 0x81ff), |it| it as u16);
    let mut order = Vec::from_iter(0..keys.len() as u32);
    order.sort_by_key(|&at| keys[at as usize]);
    queues()
        .iter()
        .for_each(|queue| assert_holds(&buffer(queue, &keys).argsort().unwrap(), &order));
}

#[test]
#[cfg(target_pointer_width = "64")]
#[ignore = "needs 10 GiB on the device, in buffers of 4.3 GiB"]
fn lengths_past_32_bits_are_whole() {
    let (queue, len) = (queue(), (1 << 32) + 12_345);
    assert_ne!(testkit::driver(), testkit::Driver::Oclgrind);
    let bytes = Values::indices(&queue, len)
        .map(|i| (i % 251 + i.eq(len as u64 - 2).select(300, 0)).min(255).cast::<u8>());
    let x = bytes.collect().unwrap();
    assert_eq!(x.max_with_index().unwrap(), (255, len - 2));
    assert_eq!(x.values().map(|x| x.min(0)).histogram(1).unwrap().to_vec().unwrap(), [len as u64]);
    let kept = x.filter(|x| x.ne(255)).unwrap().unwrap();
    assert_eq!((kept.len(), kept.max().unwrap()), (len - 1, 250));
    drop(kept);
    let counts = x.histogram(256).unwrap().to_vec().unwrap();
    x.sort().unwrap();
    assert_eq!(x.histogram(256).unwrap().to_vec().unwrap(), counts);
    assert_eq!(x.unique().unwrap().to_vec().unwrap(), Vec::from_iter((0..=250).chain([255])));
}

/// Drivers have faults that show only for some types, so this tries each kind of kernel with each.
#[test]
#[ignore = "builds over 100 kernels"]
fn every_type_has_every_algorithm() {
    macro_rules! check {
        ($($T:ty),+) => {$(for queue in queues() {
            let of = |all: &[u8]| each(all, |it| it as $T);
            let (x, heads) = (buffer(&queue, &of(&[4, 2, 2, 9, 1])), buffer(&queue, &[0u8, 0, 0, 1, 0]));
            assert_eq!((x.sum().unwrap(), x.reduce(|_, b| b).unwrap()), (18 as $T, 1 as $T));
            assert_eq!(x.max_with_index().unwrap(), (9 as $T, 3));
            assert_holds(&x.exclusive_sum().unwrap(), &of(&[0, 4, 6, 8, 17]));
            assert_holds(&x.segmented_inclusive_scan(&heads, |a, b| a + b).unwrap(), &of(&[4, 6, 8, 9, 10]));
            assert_holds(&x.partition(|x| x.eq(2 as $T)).unwrap().0, &of(&[2, 2, 4, 9, 1]));
            assert_holds(&x.gather(&heads).unwrap(), &of(&[4, 4, 4, 2, 4]));
            x.sort_with(&heads).unwrap();
            assert_holds(&x.unique().unwrap(), &of(&[1, 2, 4, 9]));
            assert_holds(&heads, &[0, 0, 0, 0, 1]);
        })+};
    }
    check!(i8, u8, i16, u16, i32, u32, i64, u64, isize, f32);
    if queue().device().supports_fp64() {
        check!(f64);
    }
}

//! Reductions.

use ocl_dyn_algo::prelude::*;

use crate::{buffer, each, for_inputs, queue, queues, words};

#[test]
fn sums_wrap_and_counts_are_exact() {
    for_inputs(|queue, words| {
        let (narrow, bytes) = (each(words, |it| it as i32), each(words, |it| it as u8));
        let x = buffer(queue, &narrow);
        assert_eq!(x.sum().unwrap(), narrow.iter().fold(0i32, |sum, &it| sum.wrapping_add(it)));
        let squares = bytes.iter().fold(0u8, |sum, &it| sum.wrapping_add(it.wrapping_mul(it)));
        assert_eq!(buffer(queue, &bytes).dot(&buffer(queue, &bytes)).unwrap(), squares);
        assert_eq!(x.count(|x| x.lt(7)).unwrap(), narrow.iter().filter(|&&it| it < 7).count());
    });
}

#[test]
fn extremes_follow_total_cmp_and_name_the_first_index() {
    for_inputs(|queue, words| {
        let floats = each(words, |it| f32::from_bits(it as u32 & 0xffc0_0001));
        let x = buffer(queue, &floats);
        let least = floats.iter().zip(0..).min_by(|a, b| a.0.total_cmp(b.0)).unwrap();
        let (value, index) = x.min_with_index().unwrap();
        assert_eq!((value.to_bits(), index), (least.0.to_bits(), least.1));
        let most = floats.iter().copied().max_by(f32::total_cmp).unwrap();
        assert_eq!(x.max().unwrap().to_bits(), most.to_bits());

        let longs = each(words, |it| (it & 0xf000_0000_0000_0003) as i64);
        let most = *longs.iter().max().unwrap();
        let first = longs.iter().position(|&it| it == most).unwrap();
        assert_eq!(buffer(queue, &longs).max_with_index().unwrap(), (most, first));
    });
}

#[test]
fn a_general_reduction_keeps_the_order() {
    // Each word is the function `x * high + low`, and joining two applies one after the other.
    for_inputs(|queue, words| {
        let maps = each(words, |it| it as u32 | 1 << 16);
        let then = |a: u32, b: u32| {
            ((a >> 16) * (b >> 16)) << 16 | ((a & 0xffff) * (b >> 16) + (b & 0xffff)) & 0xffff
        };
        let got = buffer(queue, &maps)
            .reduce(|a, b| ((a >> 16) * (b >> 16)) << 16 | (a * (b >> 16) + b) & 0xffff);
        assert_eq!(got.unwrap(), maps.iter().copied().reduce(then).unwrap());
    });
}

#[test]
fn a_float_sum_is_repeatable_and_as_exact_as_a_pairwise_one() {
    let len = if testkit::driver() == testkit::Driver::Oclgrind { 20_000 } else { 3_000_000 };
    for queue in queues() {
        let lost_in_a_row = (0..len).map(|at| {
            [0.0, 5.9e-8, 1.0][usize::from(at % 512 == 0 && at < 32_768) + usize::from(at == 0)]
        });
        for floats in [
            vec![0.1f32; len],
            lost_in_a_row.take(32_768).collect(),
            each(&words(len, 1, 0xffff), |it| it as f32 / 7.0),
        ] {
            let (x, exact) =
                (buffer(&queue, &floats), floats.iter().map(|&it| f64::from(it)).sum::<f64>());
            let sum = x.sum().unwrap();
            let bound = f64::from(f32::EPSILON) / 2.0 * (len as f64).log2();
            assert!((f64::from(sum) / exact - 1.0).abs() < bound, "{sum} is not {exact}");
            assert_eq!([x.sum().unwrap(), x.sum().unwrap()], [sum; 2]);
        }
        assert!(buffer(&queue, &[-0f32; 3]).sum().unwrap().is_sign_negative());
    }
}

#[test]
fn halves_need_no_extension() {
    let halves = each(&[1.5, -2.0, 0.25], half::f16::from_f32);
    let x = buffer(&queue(), &halves);
    assert_eq!(x.dot(&x).unwrap().to_f32(), 6.3125);
    assert_eq!(x.min().unwrap(), halves[1]);
}

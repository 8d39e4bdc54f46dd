//! Sorts.

use std::cmp::Reverse;

use ocl_dyn_algo::prelude::*;

use crate::{assert_holds, assert_same, buffer, each, for_inputs};

#[test]
fn keys_are_sorted_in_place() {
    for_inputs(|queue, words| {
        let mut keys = each(words, |it| it as u32);
        let x = buffer(queue, &keys);
        x.sort().unwrap();
        keys.sort();
        assert_holds(&x, &keys);
    });
}

#[test]
fn floats_follow_total_cmp_and_equal_keys_keep_their_order() {
    for_inputs(|queue, words| {
        let keys = each(words, |it| f32::from_bits(it as u32 & 0xffc0_0001));
        let mut order = Vec::from_iter(0..keys.len() as u32);
        order.sort_by(|&a, &b| keys[b as usize].total_cmp(&keys[a as usize]));
        let x = buffer(queue, &keys);
        assert_holds(&x.argsort_descending().unwrap(), &order);
        assert_same(&each(&x.to_vec().unwrap(), f32::to_bits), &each(&keys, f32::to_bits));
    });
}

#[test]
fn wide_keys_take_narrow_values() {
    for_inputs(|queue, words| {
        let words = if testkit::driver() == testkit::Driver::Oclgrind {
            &words[..words.len().min(2000)]
        } else {
            words
        };
        let mut pairs = each(words, |it| (f64::from_bits(it), (it >> 9) as u8));
        let (keys, values) =
            (buffer(queue, &each(&pairs, |it| it.0)), buffer(queue, &each(&pairs, |it| it.1)));
        keys.sort_with(&values).unwrap();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        assert_holds(&keys.cast().unwrap(), &each(&pairs, |it| it.0.to_bits()));
        assert_holds(&values, &each(&pairs, |it| it.1));
    });
}

#[test]
fn narrow_keys_take_values_of_any_size() {
    for_inputs(|queue, words| {
        let mut pairs = each(words, |it| (it as i8, it));
        let (keys, values) = (buffer(queue, &each(&pairs, |it| it.0)), buffer(queue, words));
        keys.sort_descending_with(&values).unwrap();
        pairs.sort_by_key(|it| Reverse(it.0));
        assert_holds(&keys, &each(&pairs, |it| it.0));
        assert_holds(&values, &each(&pairs, |it| it.1));

        let mut pairs = each(words, |it| (it as i16, [it as u32, (it >> 32) as u32, 7]));
        let (keys, values) =
            (buffer(queue, &each(&pairs, |it| it.0)), buffer(queue, &each(&pairs, |it| it.1)));
        keys.sort_with(&values).unwrap();
        pairs.sort_by_key(|it| it.0);
        assert_holds(&keys, &each(&pairs, |it| it.0));
        assert_holds(&values, &each(&pairs, |it| it.1));
    });
}

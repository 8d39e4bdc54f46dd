//! Each operation gives what it gives in Rust.

use ocl_dyn_algo::Scalar;
use ocl_dyn_algo::prelude::*;

use crate::{assert_holds, assert_same, buffer, each, queue};

/// Each pair of `edges` with each number below `count`.
fn cases<T: Copy>(edges: &[T], count: u8) -> Vec<(T, T, u8)> {
    let pairs = edges.iter().flat_map(|&a| edges.iter().map(move |&b| (a, b)));
    pairs.flat_map(|(a, b)| (0..count).map(move |which| (a, b, which))).collect()
}

/// Computes the result that each case names, all in one kernel.
fn on_device<T: Scalar, U: Scalar>(
    cases: &[(T, T, u8)],
    all: impl for<'e> Fn(Expr<'e, T>, Expr<'e, T>) -> Vec<Expr<'e, U>>,
) -> Vec<U> {
    let queue = queue();
    let (a, b) = (buffer(&queue, &each(cases, |it| it.0)), buffer(&queue, &each(cases, |it| it.1)));
    let chosen = a.zip(&b).zip(&buffer(&queue, &each(cases, |it| it.2))).map(|a, b, which| {
        let all = all(a, b);
        all.iter().zip(0..).fold(all[0], |rest, (&it, at)| which.eq(at).select(it, rest))
    });
    chosen.collect().unwrap().to_vec().unwrap()
}

macro_rules! integers {
    ($($T:ident)+) => {$(
        #[test]
        fn $T() {
            let cases = cases(&[0, 1, 7, 65, $T::MAX, $T::MIN, !0, !6], 18);
            let got = on_device(&cases, |a, b| {
                let tests = (a.lt(b) | a.eq(3) & !a.ge(b)).cast();
                let (ones, zeros) = (a.count_ones(), a.leading_zeros());
                vec![a + b, a - b, a * b, a / b, a % b, a << b, a >> b, a & b, a | b, a ^ b, !a, -a, a.abs(), a.min(b), 100 - a, ones, zeros, tests]
            });
            let expected = each(&cases, |(a, b, which)| {
                let (quotient, rest) = if b == 0 { (0, a) } else { (a.wrapping_div(b), a.wrapping_rem(b)) };
                let (left, right) = (a.wrapping_shl(b as u32), a.wrapping_shr(b as u32));
                let (ones, zeros) = (a.count_ones() as $T, a.leading_zeros() as $T);
                let (abs, from) = (i128::from(a).unsigned_abs() as $T, (100 as $T).wrapping_sub(a));
                [
                    a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), quotient, rest, left, right, a & b, a | b, a ^ b,
                    !a, a.wrapping_neg(), abs, a.min(b), from, ones, zeros, $T::from(a < b),
                ][which as usize]
            });
            assert_same(&got, &expected);
        }
    )+};
}

mod integers_wrap_and_divide_by_zero {
    use super::*;

    integers!(i8 u16 i32 u32 i64);
}

const FLOATS: [f32; 10] =
    [0.0, 0.1, -2.5, 3.0, 300.7, -3e9, 5e9, 1e30, f32::NEG_INFINITY, f32::NAN];

#[test]
fn floats_round_as_on_the_host() {
    if cfg!(target_arch = "x86") {
        testkit::skip_on!(Pocl: "computes with the x87's excess precision on i686");
    }
    let cases = cases(&FLOATS, 8);
    let got = on_device(&cases, |a, b| {
        vec![
            a + b,
            a * b - a,
            -a,
            a.max(b),
            a.abs().floor(),
            a.round(),
            a.is_nan().cast(),
            a.lt(b).select(1.0, a),
        ]
    });
    let expected = each(&cases, |(a, b, which)| {
        let chosen = if a < b { 1.0 } else { a };
        [a + b, a * b - a, -a, a.max(b), a.abs().floor(), a.round(), a.is_nan().into(), chosen]
            [which as usize]
    });
    let number = |it: f32| Some(it).filter(|it| !it.is_nan());
    assert_same(&each(&got, number), &each(&expected, number));
}

#[test]
fn functions_are_close_to_the_hosts() {
    macro_rules! all {
        ($a:ident, $b:ident) => {
            vec![
                $a / $b,
                $a % $b,
                $a.sqrt(),
                $a.cbrt(),
                $a.exp(),
                $a.exp2(),
                $a.ln(),
                $a.log2(),
                $a.log10(),
                $a.powf($b),
                $a.sin(),
                $a.cos(),
                $a.tan(),
                $a.asin(),
                $a.acos(),
                $a.atan(),
                $a.atan2($b),
                $a.sinh(),
                $a.cosh(),
                $a.tanh(),
                $a.hypot($b),
                $a.mul_add($b, 2.0),
                $a.copysign(-$b),
                $a.ceil(),
                $a.trunc(),
                $a.clamp(0.3, 0.4),
            ]
        };
    }
    let cases = cases(&[0.25f32, 0.7], 26);
    for (got, (a, b, which)) in on_device(&cases, |a, b| all!(a, b)).into_iter().zip(cases) {
        let expected: f32 = all!(a, b)[which as usize];
        assert!(
            (got - expected).abs() < 1e-5,
            "function {which} of {a} and {b} is {got}, not {expected}"
        );
    }
}

#[test]
fn casts_are_those_of_as() {
    let cases = cases(&FLOATS, 6);
    let got = on_device(&cases, |a, _| {
        let wide = a.cast::<i64>();
        vec![
            a.cast::<u8>().cast(),
            a.cast::<i32>().cast(),
            a.cast::<u32>().cast(),
            wide,
            a.cast::<u64>().cast(),
            wide.cast::<i8>().cast(),
        ]
    });
    let expected = each(&cases, |(a, _, which)| {
        [
            (a as u8).into(),
            (a as i32).into(),
            (a as u32).into(),
            a as i64,
            a as u64 as i64,
            (a as i64 as i8).into(),
        ][which as usize]
    });
    assert_same(&got, &expected);
}

#[test]
fn doubles_are_computed_where_the_device_has_them() {
    let queue = queue();
    let sum = buffer(&queue, &[1e100, 3e100]).values().map(|x| x / 2.0).sum();
    match queue.device().supports_fp64() {
        true => assert_eq!(sum.unwrap(), 2e100),
        false => assert!(sum.unwrap_err().to_string().contains("no doubles")),
    }
}

#[test]
fn philox_gives_the_published_vectors() {
    // From `tests/kat_vectors` of Random123, by D. E. Shaw Research.
    let known = [
        (Philox::new(0), [0x6627e8d5u32, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]),
        (
            Philox::new(!0).stream(!0).start_at_block(!0),
            [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd],
        ),
        (
            Philox::new(0x299f31d0_a4093822)
                .stream(0x03707344_13198a2e)
                .start_at_block(0x85a308d3_243f6a88),
            [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1],
        ),
    ];
    let queue = queue();
    for (philox, words) in known {
        assert_holds(&philox.values(&queue, 4).collect().unwrap(), &words);
    }
    let earlier = Philox::new(0).start_at_block(!0);
    let longs = earlier.values::<u64>(&queue, 4).collect().unwrap().to_vec().unwrap();
    assert_eq!(longs[2..], [0xe169c58d_6627e8d5, 0x9b00dbd8_bc57ac4c]);
    let floats = earlier.values::<f32>(&queue, 8).collect().unwrap().to_vec().unwrap();
    assert_eq!(floats[4..], known[0].1.map(|it| (it >> 8) as f32 / 16_777_216.0));
}

#[test]
fn a_long_expression_runs_and_a_longer_one_is_refused() {
    let x = buffer(&queue(), &[1u32, 2]);
    let steps =
        |count: u32| x.values().map(|x| (0..count).fold(x, |x, step| x * x + step)).collect();
    let expected =
        [1u32, 2].map(|x| (0..100).fold(x, |x, step| x.wrapping_mul(x).wrapping_add(step)));
    assert_holds(&steps(100).unwrap(), &expected);
    assert!(steps(100_000).unwrap_err().to_string().contains("a chain of more than 2000"));
    let doubled = (0..60).fold(x.values(), |all, _| all.zip(&all).map(|a, b| a ^ b ^ 1));
    assert_holds(&doubled.collect().unwrap(), &[1, 1]);
    let many = (0..50).fold(x.values(), |all, _| all.zip(&x).map(|a, b| a + b));
    assert!(many.sum().unwrap_err().to_string().contains("more than 48 times"));
}

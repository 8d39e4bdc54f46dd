//! Boxes of elements, against arithmetic that cannot overflow.

use ocl_dyn::{Buffer, ErrorKind, Result};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::setup::{holding, pro_que};

const LEN: usize = 240;

/// An origin, a row pitch and a slice pitch.
type Side = ([usize; 3], usize, usize);

/// The elements of the box in order, or `None` if it must be refused.
fn elements((origin, row, slice): Side, size: [usize; 3]) -> Option<Vec<usize>> {
    if size.iter().any(|&it| it == 0 || it > LEN) {
        return None;
    }
    let ([x, y, z], [width, rows, slices]) =
        (origin.map(|it| it as u128), size.map(|it| it as u128));
    let row = if row == 0 { 2 * width } else { row as u128 };
    let slice = if slice == 0 { row * rows } else { slice as u128 };
    if row < 2 * width || slice < row * rows || slice % row != 0 || slice > usize::MAX as u128 {
        return None;
    }
    let mut all = Vec::new();
    for (k, j) in (0..slices).flat_map(|k| (0..rows).map(move |j| (k, j))) {
        let start = (z + k)
            .checked_mul(slice)?
            .checked_add((y + j).checked_mul(row)?)?
            .checked_add(2 * x)?;
        let first = usize::try_from(start / 2).ok().filter(|&first| first <= LEN - size[0])?;
        all.extend(first..first + size[0]);
    }
    Some(all)
}

fn number(usual: impl Strategy<Value = usize>) -> impl Strategy<Value = usize> {
    let wild = prop::sample::select(vec![
        0,
        240,
        usize::MAX - 1,
        usize::MAX / 2 + 1,
        1 << (usize::BITS / 2),
        1 << (usize::BITS - 2),
    ]);
    prop_oneof![40 => usual, 1 => wild]
}

fn side() -> impl Strategy<Value = Side> {
    let origin = [number(0..3usize), number(0..3usize), number(0..2usize)];
    let pitches =
        prop::sample::select(vec![(0, 0), (8, 0), (12, 48), (16, 96), (20, 120), (12, 50)]);
    (origin, pitches, number(Just(0)), number(Just(0)))
        .prop_map(|(origin, (row, slice), a, b)| (origin, row.max(a), slice.max(b)))
}

#[test]
fn reads_writes_and_copies_move_exactly_the_box_or_nothing() {
    let pro_que = pro_que(1);
    let (low, high): (Vec<u16>, Vec<u16>) = (0..LEN as u16).map(|it| (it, it + 1000)).unzip();
    let (near, far): (Buffer<u16>, Buffer<u16>) =
        (holding(&pro_que, &low), holding(&pro_que, &high));
    let config = Config {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let accepted = std::cell::Cell::new(0);
    let size = [number(1..6usize), number(1..5usize), number(1..4usize)];
    let outcome =
        TestRunner::new(config).run(&(side(), side(), size, 0..3), |(here, there, size, kind)| {
            near.write(&low).enq().unwrap();
            far.write(&high).enq().unwrap();
            let mut host = high.clone();
            let cmd = near.cmd().rect(here.0, there.0, size, here.1, here.2, there.1, there.2);
            let result: Result<()> = match kind {
                0 => cmd.read(&mut host).enq(),
                1 => cmd.write(&host).enq(),
                _ => cmd.copy(&far, None, None).enq(),
            };
            let mut expected = [low.clone(), high.clone(), high.clone()];
            match elements(here, size).zip(elements(there, size)) {
                None => prop_assert_eq!(result.unwrap_err().kind(), ErrorKind::InvalidInput),
                Some((ours, theirs)) => {
                    result.unwrap();
                    accepted.set(accepted.get() + 1);
                    for (ours, theirs) in ours.into_iter().zip(theirs) {
                        match kind {
                            0 => expected[1][theirs] = low[ours],
                            1 => expected[0][ours] = high[theirs],
                            _ => expected[2][theirs] = low[ours],
                        }
                    }
                }
            }
            prop_assert!([near.to_vec().unwrap(), host, far.to_vec().unwrap()] == expected);
            Ok(())
        });
    outcome.unwrap();
    assert!((100..500).contains(&accepted.get()), "{} of 600 were valid", accepted.get());
}

#[test]
fn a_huge_pitch_that_places_nothing_is_harmless() {
    let (buffer, mut data) = (holding(&pro_que(1), &[1u8, 2, 3, 4]), [0; 3]);
    let (max, half) = (usize::MAX, usize::MAX / 2 + 1);
    buffer.read(&mut data).rect([1, 0, 0], [0; 3], [3, 1, 1], max, max, half, half).enq().unwrap();
    assert_eq!(data, [2, 3, 4]);
    buffer.read(&mut data).rect([0; 3], [0; 3], [1, 2, 1], 2, max - 1, 1, max).enq().unwrap();
    assert_eq!(data, [1, 3, 4]);
}

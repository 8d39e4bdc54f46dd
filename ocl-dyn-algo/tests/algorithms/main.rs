//! The algorithms agree with the host, on each driver.

mod expressions;
mod filters;
mod large;
mod moving;
mod scans;
mod sorts;
mod sums;
mod using;

use std::fmt::Debug;

use ocl_dyn::{Buffer, Context, OclPrm, Queue};
use ocl_dyn_algo::{Layout, force_layout};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use testkit::{Driver, driver};

fn queue() -> Queue {
    let context = Context::builder().build().unwrap();
    Queue::new(&context, context.devices()[0], None).unwrap()
}

/// A queue with the device's own layout. Oclgrind and a GPU also get one with the other, and
/// `TEST_ALL_LAYOUTS` gives every driver the one for GPUs.
fn queues() -> Vec<Queue> {
    let layouts = match driver() {
        Driver::Oclgrind => vec![Layout::Serial],
        Driver::Nvidia => vec![Layout::Parallel, Layout::Serial],
        _ => Vec::from_iter(std::env::var_os("TEST_ALL_LAYOUTS").map(|_| Layout::Parallel)),
    };
    let own = queue();
    let other = |layout| {
        let queue = Queue::new(&own.context(), own.device(), None).unwrap();
        force_layout(&queue, layout).map(|()| queue).unwrap()
    };
    layouts.into_iter().map(other).chain([own.clone()]).collect()
}

fn buffer<T: OclPrm>(queue: &Queue, data: &[T]) -> Buffer<T> {
    Buffer::builder().queue(queue.clone()).copy_host_slice(data).build().unwrap()
}

/// Gives `check` random words of lengths around the edges of tiles and runs, and of random lengths. The
/// words differ in all their bits, in a few, or not at all.
fn for_inputs(check: impl Fn(&Queue, &[u64])) {
    let is_slow = driver() == Driver::Oclgrind;
    let edges: &[usize] =
        if is_slow { &[1, 4097] } else { &[1, 2, 255, 4096, 8192, 8193, 32_769, 300_001] };
    let (cases, most) = if is_slow { (1, 9000usize) } else { (6, 70_000) };
    for queue in queues() {
        edges.iter().for_each(|&len| check(&queue, &words(len, len as u64, u64::MAX)));
        let config = Config {
            cases,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            max_shrink_iters: 0,
            ..Config::default()
        };
        let masks = prop::sample::select(vec![u64::MAX, 0x8000_0001_8000_8083, 0x300, 0]);
        let run = TestRunner::new(config).run(
            &(most / 10 * 9..most, any::<u64>(), masks),
            |(len, seed, mask)| {
                check(
                    &queue,
                    &words(
                        if is_slow { len } else { 1 + (seed % len as u64) as usize },
                        seed,
                        mask,
                    ),
                );
                Ok(())
            },
        );
        run.unwrap();
    }
}

/// SplitMix64.
fn words(len: usize, seed: u64, mask: u64) -> Vec<u64> {
    let mix = |x: u64, shift: u32, factor: u64| (x ^ x >> shift).wrapping_mul(factor);
    let word = |at: u64| {
        let start = seed.wrapping_add(at.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        mix(mix(mix(start, 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb), 31, 1) & mask
    };
    (1..=len as u64).map(word).collect()
}

fn each<A: Copy, B>(all: &[A], change: impl FnMut(A) -> B) -> Vec<B> {
    all.iter().copied().map(change).collect()
}

/// Names the first difference, and not all elements.
#[track_caller]
fn assert_same<T: PartialEq + Debug>(got: &[T], expected: &[T]) {
    assert_eq!(got.len(), expected.len());
    if let Some(at) = got.iter().zip(expected).position(|(got, expected)| got != expected) {
        panic!("element {at} of {} is {:?}, not {:?}", got.len(), got[at], expected[at]);
    }
}

#[track_caller]
fn assert_holds<T: OclPrm>(buffer: &Buffer<T>, expected: &[T]) {
    assert_same(&buffer.to_vec().unwrap(), expected);
}

//! Mixed operations from many threads, with futures dropped at random. Nothing may grow.
//!
//! `SOAK_OPERATIONS` sets how many there are, and `SOAK_SEED` which.

mod heap;
mod operations;
mod worker;

use std::time::{Duration, Instant};
use std::{env, thread};

use ocl_dyn::{Context, Event};
use testkit::{Config, Fake, Isolated, Outcome, Schedule};

use self::worker::{Common, Worker};
use crate::is_under_valgrind;

const THREADS: usize = 8;
/// The run stops this many times to be measured.
const ROUNDS: usize = 10;

/// What may not grow, with the most by which the second half of the run may exceed the first.
///
/// The slack is for what the workers hold at that moment, and for the capacity of collections.
const MEASURES: [(&str, usize); 3] =
    [("heap bytes", 96 << 10), ("handles", 96), ("resident KiB", 16 << 10)];

fn setting(name: &str, default: usize) -> usize {
    env::var(name).map_or(default, |text| text.parse().expect(name))
}

fn soak(default_operations: usize, fake: Option<&Fake>) {
    let per_round = setting("SOAK_OPERATIONS", default_operations).div_ceil(THREADS * ROUNDS);
    let (seed, start) = (setting("SOAK_SEED", 1), Instant::now());
    let common = Common::new(fake.is_none()).unwrap();
    let worker = |index| Worker::new(&common, (seed * THREADS + index) as u64).unwrap();
    let mut workers: Vec<_> = (0..THREADS).map(worker).collect();

    let mut samples = Vec::with_capacity(ROUNDS);
    println!("{:>14}{}", "operations", MEASURES.map(|(name, _)| format!("{name:>14}")).concat());
    for round in 1..=ROUNDS {
        thread::scope(|scope| {
            for worker in &mut workers {
                scope.spawn(|| worker.work(per_round).unwrap());
            }
        });
        common.await_lent_memory(Duration::from_secs(60));
        // PoCL counts a reference to the context for each of its queues, buffers and programs.
        let references = || common.context().reference_count().unwrap() as usize;
        let handles = fake.map_or_else(references, |fake| fake.live().len());
        let sample = [heap::in_use(), handles, heap::resident_kib()];
        println!(
            "{:>14}{}",
            round * per_round * THREADS,
            sample.map(|it| format!("{it:>14}")).concat()
        );
        samples.push(sample);
    }
    println!("seed {seed}, {:.1?}", start.elapsed());

    // Valgrind's own memory grows.
    let measured = MEASURES.len() - usize::from(is_under_valgrind());
    for (index, (name, slack)) in MEASURES.into_iter().enumerate().take(measured) {
        let peak = |half: &[[usize; 3]]| half.iter().map(|sample| sample[index]).max().unwrap();
        let (early, late) = (peak(&samples[..ROUNDS / 2]), peak(&samples[ROUNDS / 2..]));
        assert!(late <= early + slack, "{name} grew from {early} to {late}");
    }
}

/// A minute, and a second more for every 200 operations.
fn child() -> Isolated {
    Isolated::new().limit(60 + setting("SOAK_OPERATIONS", 24_000) as u64 / 200)
}

fn report(outcome: Outcome) {
    outcome.assert_success();
    print!("{}", outcome.stdout);
}

#[test]
fn nothing_grows_on_the_fake() {
    let config = Config::everything().schedule(Schedule::Background).needs_flush(true);
    report(child().fake(&config).run_on_fake(config, |fake| {
        // The fake remembers its latest 16,384 calls and dead handles, and its table of objects
        // keeps its largest size. So fill all three first.
        let context = Context::builder().build().unwrap();
        for _ in 0..if is_under_valgrind() { 0 } else { 5 } {
            drop(Vec::from_iter((0..4_000).map(|_| Event::user(&context).unwrap())));
        }
        drop(context);
        soak(if is_under_valgrind() { 160 } else { 24_000 }, Some(fake));
        fake.assert_clean();
    }));
}

#[test]
fn once_nothing_grows_on_a_real_driver() {
    report(child().run(|| soak(8_000, None)));
}

//! Timing contenders side by side, and printing the results.

use std::time::{Duration, Instant};

use crate::Result;

const FEWEST_ROUNDS: usize = 7;

/// One way to do the work of a case, once.
pub type Contender<'a> = &'a mut dyn FnMut() -> Result;

/// The median microseconds of each contender, over rounds that take about `budget` in all.
///
/// Each round runs them all, so a change in the machine's speed touches them alike, and in a new
/// order, so none always inherits the caches of another.
pub fn medians<const N: usize>(
    budget: Duration,
    mut contenders: [Contender<'_>; N],
) -> Result<[f64; N]> {
    contenders.iter_mut().try_for_each(|warm_up| warm_up())?;
    let mut samples = [(); N].map(|()| Vec::new());
    let (mut order, mut random) = (std::array::from_fn::<_, N, _>(|index| index), 1u32);
    let start = Instant::now();
    while samples[0].len() < FEWEST_ROUNDS || start.elapsed() < budget {
        for last in 1..N {
            random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            order.swap(last, (random >> 16) as usize % (last + 1));
        }
        for index in order {
            samples[index].push(time(&mut contenders[index])?);
        }
    }
    Ok(samples.map(median))
}

/// The microseconds that `work` takes.
pub fn time(work: impl FnOnce() -> Result) -> Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64() * 1e6)
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// Begins a Markdown table.
pub fn header(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

pub fn row(label: &str, values: &[f64]) {
    let cells: Vec<_> = values.iter().map(|value| format!("{value:.2}")).collect();
    println!("| {label} | {} |", cells.join(" | "));
}

/// A power of two as `4 B`, `64 KiB` or `1 GiB`.
pub fn size_label(bytes: usize) -> String {
    let unit = (bytes.ilog2() / 10) as usize;
    format!("{} {}", bytes >> (10 * unit), ["B", "KiB", "MiB", "GiB"][unit])
}

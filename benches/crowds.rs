//! How the time of very many commands, events and guards grows with their number.
//!
//! Each case runs at a size that users have met and at ten times that, in turns, and the shortest of
//! five runs counts. Arguments choose cases by name.

#[path = "../tests/support/crowds.rs"]
mod crowds;

use std::time::{Duration, Instant};

use ocl_dyn::{Context, Queue, Result};

const RUNS: usize = 5;

fn main() -> Result<()> {
    let names: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let context = Context::builder().build()?;
    println!("{}", context.devices()[0].name()?);
    println!("| Case | Size | ms | ms at ten times the size | Ratio |\n|---|---|---|---|---|");
    for crowd in crowds::CROWDS {
        if !names.is_empty() && !names.iter().any(|name| name == crowd.name) {
            continue;
        }
        let mut best = [Duration::MAX; 2];
        for (index, size) in
            [crowd.size, 10 * crowd.size].into_iter().enumerate().cycle().take(2 * RUNS)
        {
            let (queue, start) =
                (Queue::new(&context, context.devices()[0], None)?, Instant::now());
            (crowd.run)(&queue, size)?;
            best[index] = best[index].min(start.elapsed());
        }
        let [small, large] = best.map(|time| time.as_secs_f64() * 1e3);
        println!(
            "| {} | {} | {small:.1} | {large:.1} | {:.1} |",
            crowd.name,
            crowd.size,
            large / small
        );
    }
    Ok(())
}

//! The device time of each kernel.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::sink::Sink;

/// In nanoseconds.
#[derive(Debug)]
struct Times {
    launches: u64,
    total: u64,
    least: u64,
    most: u64,
}

#[derive(Debug, Default)]
pub(super) struct Summary {
    kernels: BTreeMap<String, Times>,
    /// Commands that failed, were not seen to end, or were given no time by the driver.
    pub untimed: u64,
}

impl Summary {
    pub fn add(&mut self, kernel: &str, duration: u64) {
        let none = Times { launches: 0, total: 0, least: u64::MAX, most: 0 };
        let times = self.kernels.entry(kernel.to_owned()).or_insert(none);
        times.launches += 1;
        times.total = times.total.saturating_add(duration);
        times.least = times.least.min(duration);
        times.most = times.most.max(duration);
    }

    /// Writes the table, the costliest kernel first.
    pub fn write(&self, sink: &Sink) {
        let width = self.kernels.keys().map(String::len).fold("kernel".len(), usize::max);
        let row = |name: &str, launches: &str, [total, mean, least, most]: [String; 4]| {
            sink.line(format_args!("timeline: {name:width$} {launches:>9} {total:>12} {mean:>12} {least:>12} {most:>12}"));
        };
        let mut kernels: Vec<_> = self.kernels.iter().collect();
        kernels.sort_by_key(|(_, times)| Reverse(times.total));
        match kernels.is_empty() {
            true => sink.line(format_args!("timeline: no kernel was timed")),
            false => row(
                "kernel",
                "launches",
                ["total us", "mean us", "min us", "max us"].map(String::from),
            ),
        }
        for (name, times) in kernels {
            let columns = [times.total, times.total / times.launches, times.least, times.most];
            row(
                name,
                &times.launches.to_string(),
                columns.map(|time| format!("{:.1}", time as f64 / 1e3)),
            );
        }
        if self.untimed > 0 {
            sink.line(format_args!(
                "timeline: commands that failed, were never waited for or got no time from the driver: {}",
                self.untimed
            ));
        }
        sink.flush();
    }
}

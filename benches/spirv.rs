//! Times each real kernel built from its source, and lowered from its SPIR-V at `-O0` and `-O2`.
//!
//! `cargo bench --bench spirv -- [KERNEL...]` runs on the default device. The three builds take
//! turns on the same memory, and their results must agree.

#[allow(dead_code)]
#[path = "../tests/spirv/harness/mod.rs"]
mod harness;
#[path = "../tests/spirv/sets/real.rs"]
mod real;

use harness::execute::{Bench, Ready, Route};
use ocl_dyn::core::DeviceType;
use ocl_dyn::{Device, Result};

/// Each kernel, with the scale of its work on a processor and on a GPU.
const KERNELS: [(&str, usize, usize); 10] = [
    ("sgemm", 16, 4096),
    ("reduction", 256, 16384),
    ("scan", 64, 4096),
    ("radix_sort", 256, 4096),
    ("histogram", 64, 16384),
    ("sha256", 256, 16384),
    ("nbody", 64, 65536),
    ("blur", 64, 4096),
    ("stencil", 64, 4096),
    ("bitonic", 16, 4096),
];
const BUILDS: [(Route, &str); 3] =
    [(Route::Source, "O2"), (Route::Lowered, "O0"), (Route::Lowered, "O2")];
const ROUNDS: usize = 21;
/// The least time that one measurement takes, in seconds.
const SAMPLE: f64 = 0.02;

fn main() -> Result<()> {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let (device, bench) = (Device::try_default()?, Bench::new()?);
    let is_gpu = device.device_type()?.contains(DeviceType::GPU);
    println!("{}, {}", device.name()?, device.driver_version()?);
    println!("{:12}{:>12}{:>14}{:>14}", "kernel", "source, ms", "-O0 / source", "-O2 / source");
    for (name, on_cpu, on_gpu) in KERNELS {
        if !wanted.is_empty() && !wanted.iter().any(|it| it == name) {
            continue;
        }
        let case = real::case(name, "O2", if is_gpu { on_gpu } else { on_cpu });
        let trial = &case.trials[0];
        let (mut programs, mut expected) = (Vec::new(), None);
        for (route, level) in BUILDS {
            let program = bench.build(&real::case(name, level, 1), route)?;
            let ready = bench.prepare(&program, trial)?;
            ready.launch(1)?;
            let actual = ready.results()?;
            let expected = expected.get_or_insert_with(|| actual.clone());
            for check in &trial.checks {
                let (expected, actual) = (&expected[check.memory], &actual[check.memory]);
                assert_eq!(
                    check.rule.difference(&[expected], actual, false),
                    None,
                    "{name} {level}"
                );
            }
            programs.push(program);
        }
        let source = bench.prepare(&programs[0], trial)?;
        let builds = [source.with(&programs[1])?, source.with(&programs[2])?, source];
        let [o0, o2, seconds] = measure(&builds, is_gpu)?;
        println!("{name:12}{:12.3}{o0:14.2}{o2:14.2}", seconds * 1e3);
    }
    Ok(())
}

/// Seconds. For a processor they are the time of all threads, which other programs disturb less.
fn clock(is_gpu: bool) -> f64 {
    let id = if is_gpu { libc::CLOCK_MONOTONIC } else { libc::CLOCK_PROCESS_CPUTIME_ID };
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `now` is writable.
    assert_eq!(unsafe { libc::clock_gettime(id, &mut now) }, 0);
    now.tv_sec as f64 + now.tv_nsec as f64 * 1e-9
}

/// The medians of the first two builds' times relative to the third's, and of the third's.
fn measure(builds: &[Ready; 3], is_gpu: bool) -> Result<[f64; 3]> {
    let time = |build: &Ready, repeats: usize| -> Result<f64> {
        let start = clock(is_gpu);
        build.launch(repeats)?;
        Ok((clock(is_gpu) - start) / repeats as f64)
    };
    builds.iter().try_for_each(|build| build.launch(1))?;
    let repeats = (SAMPLE / time(&builds[2], 1)?.max(1e-4)).ceil() as usize;
    let mut rounds = Vec::new();
    for round in 0..ROUNDS {
        let mut times = [0.0; 3];
        for at in (round..round + 3).map(|turn| turn % 3) {
            times[at] = time(&builds[at], repeats)?;
        }
        rounds.push([times[0] / times[2], times[1] / times[2], times[2]]);
    }
    Ok([0, 1, 2].map(|column| {
        rounds.sort_by(|a, b| a[column].total_cmp(&b[column]));
        rounds[ROUNDS / 2][column]
    }))
}

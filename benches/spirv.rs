//! Times kernels from their source, lowered from SPIR-V at `-O0` and `-O2`, and checked.
//!
//! `cargo bench --bench spirv -- [KERNEL...]` runs on the default device. The builds take turns on
//! the same memory, and their results must agree. The kernel `launch` times the host instead.

#[allow(dead_code)]
#[path = "../tests/spirv/harness/mod.rs"]
mod harness;
#[path = "../tests/spirv/sets/real.rs"]
mod real;

use std::sync::LazyLock;
use std::time::Instant;

use harness::case::{Case, Trial};
use harness::execute::{Bench, Ready, Route};
use harness::numbers::Random;
use ocl_dyn::{Device, DeviceType, ProQue, Program, Result};

/// Each kernel, with the scale of its work on a processor and on a GPU.
const KERNELS: [(&str, usize, usize); 13] = [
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
    ("jacobi", 256, 16384),
    ("gemm", 16, 1024),
    ("sparse", 16, 1024),
];
const BUILDS: [(Route, &str); 5] = [
    (Route::Source, "O2"),
    (Route::Lowered, "O0"),
    (Route::Lowered, "O2"),
    (Route::Checked, "O0"),
    (Route::Checked, "O2"),
];
/// The ratios that are shown, each of two builds.
const COLUMNS: [(&str, usize, usize); 5] = [
    ("-O0 / source", 1, 0),
    ("-O2 / source", 2, 0),
    ("checked / -O0", 3, 1),
    ("checked / -O2", 4, 2),
    ("checked / source", 3, 0),
];
const ROUNDS: usize = 21;
/// The least time that one measurement takes, in seconds.
const SAMPLE: f64 = 0.02;

fn main() -> Result<()> {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let is_wanted = |name| wanted.is_empty() || wanted.iter().any(|it| it == name);
    let (device, bench) = (Device::try_default()?, Bench::new()?);
    let is_gpu = device.device_type()?.contains(DeviceType::GPU);
    println!("{}, {}", device.name()?, device.driver_version()?);
    println!(
        "{:12}{:>12}{}",
        "kernel",
        "source, ms",
        COLUMNS.map(|it| format!("{:>18}", it.0)).concat()
    );
    let show = |ratios: [f64; 5]| ratios.map(|ratio| format!("{ratio:18.2}")).concat();
    let mut rows = Vec::new();
    for (name, on_cpu, on_gpu) in KERNELS.into_iter().filter(|it| is_wanted(it.0)) {
        let large = case(name, "O2", if is_gpu { on_gpu } else { on_cpu });
        let programs = build_all(&bench, name, &large.trials[0])?;
        let first = bench.prepare(&programs[0], &large.trials[0])?;
        let builds = programs.iter().map(|program| first.with(program));
        let rounds = measure(&builds.collect::<Result<Vec<_>>>()?, is_gpu)?;
        let ratios = COLUMNS.map(|(_, a, b)| median(rounds.iter().map(|it| it[a] / it[b])));
        println!("{name:12}{:12.3}{}", median(rounds.iter().map(|it| it[0])) * 1e3, show(ratios));
        rows.push(ratios);
    }
    let mean =
        |at: usize| (rows.iter().map(|row| row[at].ln()).sum::<f64>() / rows.len() as f64).exp();
    println!("{:24}{}", "geometric mean", show(std::array::from_fn(mean)));
    if is_wanted("launch") { launches() } else { Ok(()) }
}

fn case(name: &str, level: &str, scale: usize) -> Case {
    let (side, rows) = (64 * scale.isqrt(), 4096 * scale);
    let square = format!("float[{}]:unit", side * side);
    let (items, all) = (format!("{side}x{side}/16x16 {square}:within=1e-3 {square}"), 16 * rows);
    let mut trial = Trial::of(&match name {
        "jacobi" => format!("jacobi {items} int={side} int={side}"),
        "gemm" => format!("gemm {items} {square} int={side}"),
        "sparse" => format!(
            "sparse {rows}/128 float[{rows}]:within=1e-3 int[{}] int[{all}] float[{all}]:unit float[{rows}]:unit int={rows}",
            rows + 1
        ),
        _ => return real::case(name, level, scale),
    });
    if name == "sparse" {
        // Rows have 9 to 23 entries, within 2,000 columns of the diagonal.
        let mut random = Random(1);
        let bytes = |numbers: &mut dyn Iterator<Item = usize>| {
            numbers.flat_map(|it| (it as i32).to_ne_bytes()).collect()
        };
        trial.memory[1].bytes =
            bytes(&mut (0..=rows).map(|row| (16 * row + random.below(8)).min(all)));
        trial.memory[2].bytes =
            bytes(&mut (0..all).map(|at| (at / 16 + random.below(2000)) % rows));
    }
    let source = include_str!("kernels/plain.cl").into();
    // llvm-spirv refuses the 4-bit integer that clang makes of four comparisons.
    let options = "-Xclang -mllvm -Xclang -slp-threshold=1000";
    Case { trials: vec![trial], ..Case::compiled(name, source, options, level) }
}

/// Each of the builds, once it has given the source's results in `trial`.
fn build_all(bench: &Bench, name: &str, trial: &Trial) -> Result<Vec<Program>> {
    let mut expected = None;
    let build = |(route, level)| {
        let program = bench.build(&case(name, level, 1), route)?;
        let ready = bench.prepare(&program, trial)?;
        ready.launch(1)?;
        let actual = ready.results()?;
        let expected = expected.get_or_insert_with(|| actual.clone());
        for check in &trial.checks {
            let (expected, actual) = (&expected[check.memory], &actual[check.memory]);
            assert_eq!(
                check.rule.difference(&[expected], actual, false),
                None,
                "{name} {route:?} {level}"
            );
        }
        Ok(program)
    };
    BUILDS.into_iter().map(build).collect()
}

/// Seconds. For a processor they are the time of all threads, which other programs disturb less.
fn clock(is_gpu: bool) -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    if is_gpu { START.elapsed() } else { cpu_time::ProcessTime::now().as_duration() }.as_secs_f64()
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The time of each build in each round.
fn measure(builds: &[Ready], is_gpu: bool) -> Result<Vec<[f64; 5]>> {
    let time = |build: &Ready, repeats: usize| -> Result<f64> {
        let start = clock(is_gpu);
        build.launch(repeats)?;
        Ok((clock(is_gpu) - start) / repeats as f64)
    };
    builds.iter().try_for_each(|build| build.launch(1))?;
    let repeats = (SAMPLE / time(&builds[0], 1)?.max(1e-4)).ceil() as usize;
    let mut rounds = vec![[0.0; 5]; ROUNDS];
    for (round, times) in rounds.iter_mut().enumerate() {
        for at in (round..round + 5).map(|turn| turn % 5) {
            times[at] = time(&builds[at], repeats)?;
        }
    }
    Ok(rounds)
}

/// The host's time for a launch of `gemm`, which it proves. It remembers the proofs for eight local
/// sizes, so with nine it works each out anew.
fn launches() -> Result<()> {
    const COUNT: usize = 450;
    let module = case("gemm", "O0", 1).modules()?.remove(0);
    let mut builder = ProQue::builder();
    let plain = builder.prog_bldr(Program::builder().il(module.clone())).dims((4, 4)).build()?;
    let checked = Program::builder().il(module).checked().build(plain.context())?;
    let matrix = || plain.buffer_builder::<f32>().len(1 << 18).build();
    let (a, b) = (matrix()?, matrix()?);
    for (words, sizes, shapes) in
        [("the same size", 1, 1), ("a stepping size", COUNT, 1), ("a new proof", 1, 9)]
    {
        let kernel = |program| plain.kernel_builder("gemm").program(program).defer_args().build();
        let kernels = [kernel(plain.program())?, kernel(&checked)?];
        let mut rounds = [[0.0; 2]; 101];
        for (kernel, time) in rounds.iter_mut().flat_map(|times| kernels.iter().zip(times)) {
            let start = Instant::now();
            for at in 0..COUNT {
                let launch =
                    kernel.cmd().local_work_size((1 << (at % shapes % 3), 1 << (at % shapes / 3)));
                // SAFETY: the matrices have more elements than the square of the size.
                unsafe { launch.launch((&a, &b, &b, (4 + at % sizes) as i32)) }?;
            }
            *time = start.elapsed().as_secs_f64() * 1e6 / COUNT as f64;
            plain.queue().finish()?;
        }
        let [time, more] = [|it: &[f64; 2]| it[0], |it: &[f64; 2]| it[1] - it[0]]
            .map(|of| median(rounds.iter().map(of)));
        println!("a launch with {words}: {time:.2} µs unchecked, and {more:.2} more checked");
    }
    Ok(())
}

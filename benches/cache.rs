//! How long a build takes in a second process, without and with the program cache.
//!
//! `scripts/with-driver pocl cargo bench --bench cache`
//!
//! Each sample is a new process. The driver's own cache, where it has one, is on and warm in both
//! columns. The time to the first result is shown too, since a driver may put work off until then.

use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use ocl_dyn::builders::ProgramBuilder;
use ocl_dyn::{Buffer, Context, Device, IlRoute, Kernel, Program, Queue, Result};

const SOURCE: &str = include_str!("../examples/kernels/multiply.cl");
const MODULE: &[u8] = include_bytes!("../examples/kernels/multiply.spv");
const SAMPLES: usize = 15;

/// Tells a child process which case to run.
const CASE_VARIABLE: &str = "BENCH_CASE";
const NATIVE: &str = "SPIR-V, native";

fn cases() -> [(&'static str, ProgramBuilder<'static>); 4] {
    let mut many = Program::builder();
    many.src(SOURCE);
    for n in 1..20 {
        many.src(format!(
            "kernel void series_{n}(global float *x, int terms) {{
                size_t i = get_global_id(0);
                for (int k = 1; k < terms; k++) x[i] += sin(k * x[i]) * exp(-{n}.0f / k);
            }}"
        ));
    }
    [
        ("source, 1 kernel", Program::builder().src(SOURCE).into()),
        ("source, 20 kernels", many),
        (NATIVE, Program::builder().il(MODULE).il_route(IlRoute::Native).into()),
        ("SPIR-V, lowered", Program::builder().il(MODULE).il_route(IlRoute::Lowered).into()),
    ]
}

/// Prints the milliseconds to the program and to the first result, and 1 for a hit in the cache.
fn child(builder: &ProgramBuilder) -> Result<()> {
    let context = Context::builder().build()?;
    let queue = Queue::new(&context, context.devices()[0], None)?;
    let buffer = |value: f32| Buffer::builder().queue(queue.clone()).len(1).fill_val(value).build();
    let (a, b, product) = (buffer(6.0)?, buffer(7.0)?, buffer(0.0)?);
    queue.finish()?;

    let start = Instant::now();
    let program = builder.build(&context)?;
    let built = start.elapsed();
    let mut kernel = Kernel::builder();
    kernel.program(&program).name("multiply").queue(queue).global_work_size(1);
    let kernel = kernel.arg(&a).arg(&b).arg(&product).build()?;
    // SAFETY: the one work-item touches the one element of each buffer.
    unsafe { kernel.enq()? };
    let mut result = vec![0.0];
    product.read(&mut result).enq()?;
    let [built, ran] = [built, start.elapsed()].map(|time| time.as_secs_f64() * 1e3);

    assert_eq!(result, [42.0]);
    println!("{built} {ran} {}", u8::from(program.is_from_cache()));
    Ok(())
}

/// What [`child`] printed. An empty `cache` is none.
fn sample(case: &str, cache: &Path) -> Result<Vec<f64>> {
    let mut command = Command::new(env::current_exe()?);
    let output = command.env(CASE_VARIABLE, case).env("OCL_DYN_CACHE_DIR", cache).output()?;
    assert!(output.status.success(), "{case}: {}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8_lossy(&output.stdout);
    Ok(text.split_whitespace().map(|number| number.parse().expect("a number")).collect())
}

fn median(samples: &[Vec<f64>], column: usize) -> f64 {
    let mut values: Vec<_> = samples.iter().map(|sample| sample[column]).collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> Result<()> {
    if let Ok(case) = env::var(CASE_VARIABLE) {
        return child(&cases().iter().find(|(name, _)| *name == case).expect("a known case").1);
    }
    let device = Device::try_default()?;
    let cache =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("cache-{}", std::process::id()));
    println!("{}, driver {}", device.name()?, device.driver_version()?);
    println!("Medians of {SAMPLES} processes, in ms\n");
    println!("| Program | Build | Cached | Gain | First result | Cached | Gain |");
    println!("|---|---|---|---|---|---|---|");
    for (case, _) in cases().iter().filter(|(name, _)| *name != NATIVE || device.supports_il()) {
        let (mut plain, mut cached) = (Vec::new(), Vec::new());
        for round in 0..SAMPLES + 2 {
            let (without, with) = (sample(case, Path::new(""))?, sample(case, &cache)?);
            assert_eq!([without[2], with[2]], [0.0, f64::from(round > 0)], "hits of {case}");
            // The first rounds fill our cache and the driver's.
            if round >= 2 {
                plain.push(without);
                cached.push(with);
            }
        }
        print!("| {case} |");
        for column in 0..2 {
            let (plain, cached) = (median(&plain, column), median(&cached, column));
            print!(" {plain:.1} | {cached:.2} | {:.1} |", plain / cached);
        }
        println!();
    }
    Ok(fs::remove_dir_all(cache)?)
}

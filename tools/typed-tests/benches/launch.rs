//! Times a typed launch beside `run_with` of the same kernel, in interleaved batches.

use std::time::Instant;

use ocl_dyn::{ProQue, Result};
use typed_tests::everyday::{AffineArgs, Kernels};

const BATCH: u32 = 200;

fn main() -> Result<()> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("kernels");
    let mut program = ocl_dyn::Program::builder();
    program.src_file(folder.join("everyday.cl")).include_dir(folder.join("include"));
    program.define("TILE", 4).checked();
    let pro_que = ProQue::builder().prog_bldr(program).dims(64).build()?;
    let (kernels, x) = (Kernels::new(&pro_que)?, &pro_que.create_buffer()?);
    let kernel = pro_que.kernel_builder("affine").defer_args().build()?;

    let ways: [(&str, &dyn Fn() -> Result<()>); 3] = [
        ("typed", &|| kernels.affine(64, AffineArgs { x, scale: 1.0, shift: 1.0 }).run()),
        ("run_with, given a size", &|| kernel.cmd().global_work_size(64).run_with((x, 1f32, 1f32))),
        ("run_with", &|| kernel.run_with((x, 1f32, 1f32))),
    ];
    let mut samples = ways.map(|_| Vec::new());
    for _ in 0..500 {
        for ((_, launch), samples) in ways.iter().zip(&mut samples) {
            let start = Instant::now();
            (0..BATCH).try_for_each(|_| launch())?;
            samples.push(start.elapsed() / BATCH);
            pro_que.finish()?;
        }
    }
    for ((name, _), mut samples) in ways.into_iter().zip(samples) {
        samples.sort();
        println!("{name}: {:?}", samples[samples.len() / 2]);
    }
    Ok(())
}
